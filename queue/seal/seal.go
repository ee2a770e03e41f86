// Package seal compresses, encrypts and authenticates what Swarmtab stores.
// Every sealed value is bound to a label that names its place, so a value that
// was altered, or moved to another place, does not open.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/klauspost/compress/zstd"
)

const (
	// format is the first byte of a sealed value: zstd, then AES-256-GCM.
	format = 1
	// windowBytes is small because it sets the memory that the coders keep.
	windowBytes = 256 << 10
	// coders is how many values are packed, or unpacked, at once.
	coders = 2
)

// ErrInvalid means that a value was altered, moved or sealed with another key.
var ErrInvalid = errors.New("the stored value was altered, or sealed with another key")

// Key seals and opens values. It is safe for concurrent use.
type Key struct {
	aead      cipher.AEAD
	digestKey []byte
	packer    *zstd.Encoder
	reader    *zstd.Decoder
}

// NewKey makes a Key from its secret.
func NewKey(secret [32]byte) (*Key, error) {
	block, err := aes.NewCipher(secret[:])
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return nil, err
	}
	packer, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
		zstd.WithEncoderConcurrency(coders), zstd.WithWindowSize(windowBytes))
	if err != nil {
		return nil, err
	}
	reader, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(coders))
	if err != nil {
		return nil, err
	}
	digestKey, err := hkdf.Expand(sha256.New, secret[:], "digest", sha256.Size)
	if err != nil {
		return nil, err
	}
	return &Key{aead: aead, digestKey: digestKey, packer: packer, reader: reader}, nil
}

// Digest returns a keyed hash of text, which can be compared without revealing the text.
func (k *Key) Digest(text string) []byte {
	mac := hmac.New(sha256.New, k.digestKey)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

// Seal returns plain in a form that only Open, with the same label, can read.
func (k *Key) Seal(label string, plain []byte) []byte {
	return k.aead.Seal([]byte{format}, nil, k.packer.EncodeAll(plain, nil), []byte(label))
}

// Open returns what was sealed under label, or ErrInvalid.
func (k *Key) Open(label string, sealed []byte) ([]byte, error) {
	if len(sealed) == 0 || sealed[0] != format {
		return nil, ErrInvalid
	}
	packed, err := k.aead.Open(nil, nil, sealed[1:], []byte(label))
	if err != nil {
		return nil, ErrInvalid
	}
	return k.reader.DecodeAll(packed, nil)
}

// SealJSON seals the JSON form of value.
func (k *Key) SealJSON(label string, value any) ([]byte, error) {
	plain, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("encode %s: %w", label, err)
	}
	return k.Seal(label, plain), nil
}

// OpenJSON decodes into value what SealJSON sealed under label.
func (k *Key) OpenJSON(label string, sealed []byte, value any) error {
	plain, err := k.Open(label, sealed)
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, value)
}
