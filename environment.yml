# For conda and for Binder. After creating it, install the course itself:
#   python -m pip install --no-deps -e .
name: knnlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14 # the latest that Binder builds
  - pip
  - anywidget>=0.11,<0.12
  - ipywidgets>=8.1.9,<9
  - jupyterlab>=4.6,<5
  - matplotlib-base>=3.11,<4
  - nbformat>=5.11,<6
  - numpy>=2.5,<3
  - openpyxl>=3.1.5,<4
  - pandas>=3.0,<4
  - pillow>=12.3,<14
  - scikit-learn>=1.9,<2
  - scipy>=1.18,<2
  - threadpoolctl>=3.7,<4
  # To test the lessons:
  - nbval>=0.11,<0.12
  - pytest>=9.1,<10
