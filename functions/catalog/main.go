// Command catalog is the Lambda function that package jiwon/internal/app/catalog builds.
package main

import (
	"jiwon/internal/app"
	"jiwon/internal/app/catalog"
)

func main() { app.Main(catalog.Build) }
