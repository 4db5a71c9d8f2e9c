// Package layouts asks for a pull request in many repositories, each laid out as some teams do, and has the real kustomize,
// the real Helm and HashiCorp's HCL library judge the result. docs/contributing/agreement.md describes the method.
package layouts
