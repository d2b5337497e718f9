"""Training, calibration and benchmarks. Run each as `python -m scripts.NAME --data FOLDER`."""
