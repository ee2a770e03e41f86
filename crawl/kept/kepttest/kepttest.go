// Package kepttest reads batches back with no store, for tests.
package kepttest

import (
	"context"
	"hash/crc64"
	"math/rand/v2"
	"slices"

	"github.com/swarmtab/swarmtab/crawl/kept"
)

// Shelf is the kept.Source of its Batches. Earlier are those whose volumes they may share.
type Shelf struct{ Batches, Earlier []kept.Batch }

func (s Shelf) Segments(context.Context) (listings []kept.Listing, _ error) {
	for i, batch := range s.Batches {
		listing := kept.Listing{SegmentID: kept.SegmentID{Number: i}}
		for _, key := range batch.Keys {
			listing.Addresses = append(listing.Addresses, s.Address(key))
		}
		listings = append(listings, listing)
	}
	return listings, nil
}

func (Shelf) Address(url string) int64 {
	return int64(crc64.Checksum([]byte(url), crc64.MakeTable(crc64.ECMA)))
}

func (s Shelf) Segment(_ context.Context, id kept.SegmentID) ([]byte, error) {
	return s.Batches[id.Number].Segment, nil
}

// Volume gives nothing for a volume that the segment does not name, since a store might have freed it.
func (s Shelf) Volume(_ context.Context, id kept.SegmentID, volume int64) (packed []byte, _ error) {
	if !slices.Contains(s.Batches[id.Number].Volumes, volume) {
		return nil, kept.ErrDamaged
	}
	for _, batch := range slices.Concat(s.Earlier, s.Batches) {
		for _, piece := range batch.Pieces {
			if piece.Volume == volume {
				packed = append(packed, piece.Packed...)
			}
		}
	}
	return packed, nil
}

// PackedBytes is what the bodies of the shelf's own batches take.
func (s Shelf) PackedBytes() (size int) {
	for _, batch := range s.Batches {
		for _, piece := range batch.Pieces {
			size += len(piece.Packed)
		}
	}
	return size
}

// Noise returns bytes that do not compress, the same for the same seed.
func Noise(seed byte, size int) []byte {
	noise := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(noise) // it never fails
	return noise
}
