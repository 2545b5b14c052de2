apiVersion: v1
kind: Namespace
metadata:
  name: analytics
  labels:
    colocation: enabled
