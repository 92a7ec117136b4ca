"""cuBLAS, one file for each chapter of its manual."""
