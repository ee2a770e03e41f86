package pdf

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/tetratelabs/wazero/api"
)

// scratchBytes holds PDFium's answers, and so bounds a title, an address or a field's value.
const scratchBytes = 256 << 10

// handle is a pointer into the sandbox's memory.
type handle = uint64

type function interface {
	CallWithStack(ctx context.Context, stack []uint64) error
}

// sandbox calls PDFium's C functions directly. go-pdfium's wrappers allocate inside the sandbox for each answer and
// keep a record of each object, which is too slow for calls that are made for every character.
// After the first failure, which err keeps, every call gives 0.
type sandbox struct {
	ctx       context.Context
	module    reflect.Value
	memory    api.Memory
	functions map[string]function
	stack     [8]uint64
	scratch   handle
	err       error
}

// enter uses reflection because the type of the instance's exported Module field is internal to go-pdfium.
func enter(ctx context.Context, instance pdfium.Pdfium) *sandbox {
	module := reflect.ValueOf(instance.GetImplementation()).Elem().FieldByName("Module")
	s := &sandbox{
		ctx: ctx, module: module, functions: map[string]function{},
		memory: module.MethodByName("Memory").Call(nil)[0].Interface().(api.Memory),
	}
	s.scratch = s.store(make([]byte, scratchBytes))
	return s
}

func (s *sandbox) call(name string, args ...uint64) uint64 {
	if s.err != nil {
		return 0
	}
	f, known := s.functions[name]
	if !known {
		exported := s.module.MethodByName("ExportedFunction").Call([]reflect.Value{reflect.ValueOf(name)})[0]
		if f, known = exported.Interface().(function); !known {
			s.err = fmt.Errorf("PDFium lacks %s", name)
			return 0
		}
		s.functions[name] = f
	}
	copy(s.stack[:], args)
	if s.err = f.CallWithStack(s.ctx, s.stack[:]); s.err != nil {
		return 0
	}
	return s.stack[0]
}

// get calls a function that gives a pointer or an unsigned number.
func (s *sandbox) get(name string, args ...uint64) uint64 {
	return uint64(uint32(s.call(name, args...)))
}

// count calls a function that gives a count, or -1 if it fails.
func (s *sandbox) count(name string, args ...uint64) uint64 {
	return uint64(max(0, int32(s.call(name, args...))))
}

func (s *sandbox) ok(name string, args ...uint64) bool { return s.get(name, args...) != 0 }

// store copies data into the sandbox for as long as the sandbox lasts.
func (s *sandbox) store(data []byte) handle {
	at := s.get("malloc", uint64(len(data))+1)
	if s.err == nil && (at == 0 || !s.memory.Write(uint32(at), data)) {
		s.err = errors.New("the sandbox is out of memory")
	}
	return at
}

// slot is the address of the nth 4-byte answer.
func (s *sandbox) slot(n uint64) handle { return s.scratch + 4*n }

func (s *sandbox) uint(slot uint64) uint32 {
	value, _ := s.memory.ReadUint32Le(uint32(s.slot(slot)))
	return value
}

func (s *sandbox) float(slot uint64) float64 { return float64(math.Float32frombits(s.uint(slot))) }

// double fills two slots.
func (s *sandbox) double(slot uint64) float64 {
	value, _ := s.memory.ReadFloat64Le(uint32(s.slot(slot)))
	return value
}

// bytes calls a function whose last arguments are a buffer and its size, and which gives the size that it needs.
func (s *sandbox) bytes(name string, args ...uint64) []byte {
	size := s.get(name, append(args, s.scratch, scratchBytes)...)
	if size > scratchBytes {
		return nil
	}
	data, _ := s.memory.Read(uint32(s.scratch), uint32(size))
	return data
}

func (s *sandbox) text(name string, args ...uint64) string {
	return strings.ToValidUTF8(strings.TrimRight(string(s.bytes(name, args...)), "\x00"), "")
}

// wideText is for the functions that answer in UTF-16.
func (s *sandbox) wideText(name string, args ...uint64) string {
	return strings.TrimRight(string(utf16.Decode(unitsOf(s.bytes(name, args...)))), "\x00")
}

func unitsOf(data []byte) []uint16 {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return units
}
