# For conda and for Binder. After creating it, install the course itself:
#   python -m pip install --no-deps -e .
name: knnlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - anywidget>=0.9.18,<0.12
  - ipywidgets>=8.1.5,<9
  - jupyterlab>=4.4.4,<5
  - matplotlib-base>=3.10.7,<4
  - nbformat>=5.10,<6
  - numpy>=2.1,<3
  - openpyxl>=3.1.5,<4
  - pandas>=2.2.3,<4
  - pillow>=11,<14
  - scikit-learn>=1.6,<2
  - scipy>=1.15,<2
  - threadpoolctl>=3.5,<4
  # To test the lessons:
  - nbval>=0.11,<0.12
  - pytest>=8.3,<10
