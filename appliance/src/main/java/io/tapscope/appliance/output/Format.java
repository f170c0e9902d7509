package io.tapscope.appliance.output;

import io.tapscope.registry.type.Schema;
import java.io.OutputStream;

/** A way to write rows. */
public enum Format {
    TABLE("txt"),
    CSV("csv"),
    JSON("json"),
    PARQUET("parquet"),
    PCAP("pcapng");

    private final String extension;

    Format(String extension) {
        this.extension = extension;
    }

    public String extension() {
        return extension;
    }

    public boolean isText() {
        return this != PARQUET && this != PCAP;
    }

    /** Throws an {@link IllegalArgumentException} if it cannot hold rows with these columns. */
    public void check(Schema schema) {
        if (this == PCAP) {
            var _ = PcapSink.packetColumn(schema);
        }
    }

    /** A subscriber that leaves the stream open. All but Parquet flush at each heartbeat. */
    public RowSink sink(Schema schema, OutputStream out) {
        return switch (this) {
            case TABLE -> new TableSink(schema, out);
            case CSV, JSON -> new LineSink(schema, this == JSON, out);
            case PARQUET -> ParquetSink.of(schema, out);
            case PCAP -> new PcapSink(schema, out);
        };
    }
}
