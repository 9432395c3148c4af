"""The compiled inner loop. It knows no domain and holds no policy."""
