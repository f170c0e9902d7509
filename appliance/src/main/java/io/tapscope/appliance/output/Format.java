package io.tapscope.appliance.output;

import io.tapscope.registry.type.Schema;
import java.io.OutputStream;

/** A way to write rows. */
public enum Format {
    TABLE("txt"),
    CSV("csv"),
    JSON("json");

    private final String extension;

    Format(String extension) {
        this.extension = extension;
    }

    public String extension() {
        return extension;
    }

    /** A subscriber that flushes at each heartbeat, and leaves the stream open. */
    public RowSink sink(Schema schema, OutputStream out) {
        return this == TABLE ? new TableSink(schema, out) : new LineSink(schema, this == JSON, out);
    }
}
