"""Measuring HogEye against labelled photos and scripted films."""
