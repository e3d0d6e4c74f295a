"""Certificates for mutual TLS between a cluster's nodes."""
