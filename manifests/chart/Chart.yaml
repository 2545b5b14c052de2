apiVersion: v2
name: usher
description: An admission webhook for clusters that mix latency-sensitive and batch work
type: application
version: 0.1.0
appVersion: 0.1.0
