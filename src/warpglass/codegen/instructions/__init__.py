"""What each PTX instruction computes, a file for each chapter of the manual."""
