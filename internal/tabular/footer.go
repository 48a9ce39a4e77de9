package tabular

import (
	"encoding/binary"
	"maps"
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// A parquetType is how a kind is stored, and what that means to today's readers and to older ones.
type parquetType struct {
	physical  format.Type
	logical   format.LogicalTypeValue
	converted deprecated.ConvertedType
}

var parquetTypes = map[reflect.Kind]parquetType{
	reflect.Bool:    {physical: format.Boolean},
	reflect.Float32: {physical: format.Float},
	reflect.Float64: {physical: format.Double},
	reflect.String:  {format.ByteArray, &format.StringType{}, deprecated.UTF8},
	reflect.Int8:    {format.Int32, &format.IntType{BitWidth: 8, IsSigned: true}, deprecated.Int8},
	reflect.Int16:   {format.Int32, &format.IntType{BitWidth: 16, IsSigned: true}, deprecated.Int16},
	reflect.Int32:   {format.Int32, &format.IntType{BitWidth: 32, IsSigned: true}, deprecated.Int32},
	reflect.Int64:   {format.Int64, &format.IntType{BitWidth: 64, IsSigned: true}, deprecated.Int64},
	reflect.Uint8:   {format.Int32, &format.IntType{BitWidth: 8}, deprecated.Uint8},
	reflect.Uint16:  {format.Int32, &format.IntType{BitWidth: 16}, deprecated.Uint16},
	reflect.Uint32:  {format.Int32, &format.IntType{BitWidth: 32}, deprecated.Uint32},
	reflect.Uint64:  {format.Int64, &format.IntType{BitWidth: 64}, deprecated.Uint64},
}

func (e *parquetEncoder) writeFooter() error {
	file := format.FileMetaData{
		Version: 1, CreatedBy: "swath",
		Schema: []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(e.columns)))}},
	}
	for _, c := range e.columns {
		file.Schema = append(file.Schema, schemaElement(c))
		file.ColumnOrders = append(file.ColumnOrders, format.ColumnOrder{Value: &format.TypeDefinedOrder{}})
	}
	for i, g := range e.groups {
		file.RowGroups = append(file.RowGroups, g.describe(i, e.columns))
		file.NumRows += g.rows
	}
	for _, key := range slices.Sorted(maps.Keys(e.notes)) {
		file.KeyValueMetadata = append(file.KeyValueMetadata, format.KeyValue{Key: key, Value: e.notes[key]})
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &file)
	if err != nil {
		return err
	}
	footer = append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), parquetMagic...)
	if len(e.groups) == 0 {
		footer = append([]byte(parquetMagic), footer...)
	}
	return e.write(footer)
}

func schemaElement(c Column) format.SchemaElement {
	t := parquetTypes[c.Kind]
	element := format.SchemaElement{Name: c.Name, Type: thrift.New(t.physical), RepetitionType: thrift.New(format.Optional)}
	if t.logical != nil {
		element.LogicalType, element.ConvertedType = format.LogicalType{Value: t.logical}, thrift.New(t.converted)
	}
	return element
}

func (g rowGroup) describe(ordinal int, columns []Column) format.RowGroup {
	group := format.RowGroup{NumRows: g.rows, FileOffset: g.offset, TotalCompressedSize: g.size, Ordinal: int16(ordinal)}
	offset := g.offset
	for i, k := range g.chunks {
		statistics := format.Statistics{NullCount: k.nulls}
		if k.min <= k.max {
			statistics.MinValue = binary.LittleEndian.AppendUint64(nil, uint64(k.min))
			statistics.MaxValue = binary.LittleEndian.AppendUint64(nil, uint64(k.max))
		}
		group.Columns = append(group.Columns, format.ColumnChunk{MetaData: format.ColumnMetaData{
			Type: parquetTypes[columns[i].Kind].physical, PathInSchema: []string{columns[i].Name},
			Encoding: []format.Encoding{format.Plain, format.RLE}, Codec: format.Snappy,
			NumValues: g.rows, Statistics: statistics,
			DataPageOffset: offset, TotalCompressedSize: k.size, TotalUncompressedSize: k.uncompressed,
		}})
		group.TotalByteSize += k.uncompressed
		offset += k.size
	}
	return group
}
