package io.tapscope.rts;

/**
 * Something that a query can name.
 *
 * @param stream that of a column; empty for the fields of packets, and for other kinds
 * @param description perhaps empty
 */
public record Word(String name, Kind kind, String stream, String description) {
    /** Its part of speech. */
    public enum Kind {
        KEYWORD,
        FUNCTION,
        STREAM,
        COLUMN
    }
}
