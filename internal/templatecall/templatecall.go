// Package templatecall lets a Go template call the methods of a list.
//
// text/template finds any method by its name, so the linker must keep every method of a program that runs one.
// Unstick runs templates with a build of that package that calls no method, and this turns each call of one into that of a function.
package templatecall

import (
	"fmt"
	"reflect"
)

const (
	callFunction = "unstickCall"
	bindFunction = "unstickBind"
)

// Methods has method expressions by name, such as "Unix": {time.Time.Unix}. Each returns one value, and perhaps an error.
type Methods map[string][]any

// Functions returns what a rewritten template needs.
func (m Methods) Functions() map[string]any {
	return map[string]any{callFunction: m.call, bindFunction: m.bind}
}

// find returns the method that the value has by that name, and the value as that method takes it.
func (m Methods) find(value reflect.Value, name string) (method, receiver reflect.Value, found bool) {
	if value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	if !value.IsValid() {
		return method, receiver, false
	}
	for _, expression := range m[name] {
		switch method = reflect.ValueOf(expression); method.Type().In(0) {
		case value.Type():
			return method, value, true
		case reflect.PointerTo(value.Type()):
			receiver = reflect.New(value.Type())
			receiver.Elem().Set(value)
			return method, receiver, true
		}
	}
	return method, receiver, false
}

// call panics on wrong arguments, which the template turns into an error.
func (m Methods) call(value reflect.Value, name string, arguments ...any) (any, error) {
	// As with any field of nothing, the result is no value.
	if !value.IsValid() {
		return nil, nil
	}
	method, receiver, found := m.find(value, name)
	if !found {
		return nil, fmt.Errorf("%s has no method %s", value.Type(), name)
	}
	inputs := []reflect.Value{receiver}
	for _, argument := range arguments {
		input, wanted := reflect.ValueOf(argument), method.Type().In(len(inputs))
		if input.CanInt() && reflect.Zero(wanted).CanInt() {
			input = input.Convert(wanted)
		}
		inputs = append(inputs, input)
	}
	results := method.Call(inputs)
	if len(results) > 1 && !results[1].IsNil() {
		return nil, results[1].Interface().(error)
	}
	return results[0].Interface(), nil
}

// bind returns something from which the template can take the name as a field: the method's result under that key,
// or the value itself if it has no such method.
func (m Methods) bind(value reflect.Value, name string) (reflect.Value, error) {
	if value.Kind() == reflect.Interface && value.IsNil() {
		return value, fmt.Errorf("nil has no field %s", name)
	}
	if _, _, found := m.find(value, name); !found {
		return value, nil
	}
	result, err := m.call(value, name)
	return reflect.ValueOf(map[string]any{name: result}), err
}
