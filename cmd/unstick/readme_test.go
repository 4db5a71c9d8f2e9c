package main

const exampleSnapshot = "../../docs/example/snapshot"
