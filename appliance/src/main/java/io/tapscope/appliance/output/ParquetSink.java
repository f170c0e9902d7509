package io.tapscope.appliance.output;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.github.luben.zstd.Zstd;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * Writes a Parquet file, with one Zstandard page for each column of a row group. The Parquet project's own classes
 * write the headers. Its record writer is not used: it takes several times as long as the query that gives the rows.
 */
final class ParquetSink implements RowSink {
    static final int GROUP_ROWS = 1 << 17;

    private static final int GROUP_BYTES = 16 << 20;
    private static final int LEVEL = 1;
    private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

    private final OutputStream out;
    private final List<ParquetColumn> columns = new ArrayList<>();
    private final List<RowGroup> groups = new ArrayList<>();
    private byte[] compressed = new byte[0];
    private long offset;
    private long heldBytes;
    private int rows;
    private boolean ended;

    private ParquetSink(Schema schema, OutputStream out) {
        this.out = out;
        Layout layout = new Layout(schema);
        for (int i = 0; i < schema.size(); i++) {
            columns.add(new ParquetColumn(schema.column(i).name(), layout.slot(i)));
        }
    }

    /** As its interface, so that the library loads only when this is called. */
    static RowSink of(Schema schema, OutputStream out) {
        return new ParquetSink(schema, out);
    }

    @Override
    public void accept(TupleBatch batch) {
        heldBytes = 0;
        for (ParquetColumn column : columns) {
            heldBytes += column.add(batch, rows);
        }
        rows += batch.size();
        if (rows > GROUP_ROWS - Batch.CAPACITY || heldBytes >= GROUP_BYTES) {
            try {
                writeGroup();
            } catch (IOException failure) {
                ended = true;
                throw new UncheckedIOException(failure);
            }
        }
    }

    @Override
    public void accept(Command command) {
        if (command instanceof Command.End) {
            flush();
        }
    }

    /** Nothing can be read without the footer, so this ends the file. */
    @Override
    public void flush() {
        try {
            if (!ended) {
                ended = true;
                writeGroup();
                writeFooter();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public long heldBytes() {
        return heldBytes;
    }

    private void writeGroup() throws IOException {
        if (offset == 0) {
            write(MAGIC, MAGIC.length);
        }
        if (rows > 0) {
            List<ColumnChunk> chunks = new ArrayList<>();
            for (ParquetColumn column : columns) {
                chunks.add(new ColumnChunk(0).setMeta_data(writePage(column)));
            }
            long bytes = chunks.stream()
                    .mapToLong(chunk -> chunk.meta_data.total_uncompressed_size)
                    .sum();
            groups.add(new RowGroup(chunks, bytes, rows));
            rows = 0;
            heldBytes = 0;
        }
    }

    private ColumnMetaData writePage(ParquetColumn column) throws IOException {
        ByteBuffer page = column.takePage(rows);
        int room = Math.toIntExact(Zstd.compressBound(page.remaining()));
        compressed = room > compressed.length ? new byte[room] : compressed;
        int length = (int) Zstd.compressByteArray(
                compressed, 0, room, page.array(), page.arrayOffset() + page.position(), page.remaining(), LEVEL);
        ByteArrayOutputStream header = new ByteArrayOutputStream();
        Util.writePageHeader(
                new PageHeader(PageType.DATA_PAGE, page.remaining(), length)
                        .setData_page_header(new DataPageHeader(rows, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
                header);
        long start = offset;
        write(header.toByteArray(), header.size());
        write(compressed, length);
        return new ColumnMetaData(
                column.element.type,
                List.of(Encoding.PLAIN, Encoding.RLE),
                List.of(column.element.name),
                CompressionCodec.ZSTD,
                rows,
                (long) header.size() + page.remaining(),
                offset - start,
                start);
    }

    private void writeFooter() throws IOException {
        List<SchemaElement> elements = new ArrayList<>();
        elements.add(new SchemaElement("rows").setNum_children(columns.size()));
        columns.forEach(column -> elements.add(column.element));
        long allRows = groups.stream().mapToLong(group -> group.num_rows).sum();
        ByteArrayOutputStream footer = new ByteArrayOutputStream();
        Util.writeFileMetaData(new FileMetaData(1, elements, allRows, groups).setCreated_by("tapscope"), footer);
        footer.write(ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(footer.size())
                .array());
        footer.write(MAGIC);
        footer.writeTo(out);
    }

    private void write(byte[] bytes, int length) throws IOException {
        out.write(bytes, 0, length);
        offset += length;
    }
}
