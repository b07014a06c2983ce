"""The methods, a file for each. Start with `knn` or `nadaraya_watson`."""
