apiVersion: v2
name: raytide
description: A Kubernetes operator and autoscaler for Ray on shared GPUs
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.29.0-0"
