"""Driving Raytide as a user does: helm, kubectl and Ray programs. It needs only a kubeconfig."""
