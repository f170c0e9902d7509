package io.tapscope.capture.field;

import java.util.Locale;

/** The columns of the stream CaptureStats, after its time, interface and query. */
public enum Tally {
    PACKETS("Frames that reached the queries"),
    BYTES("Their length on the wire"),
    SKIPPED("Those of them that are in no IP stream"),
    DUPLICATES("Copies that de-duplication removed"),
    KERNEL_DROPS("Frames that found the capture buffer full"),
    RING_DROPS("Packets that a query lost because its high level was too far behind"),
    LATE("Packets that came after their window of a query had closed"),
    SUBSCRIBER_DROPS("Rows of a query that a subscriber found gone"),
    DOWN("The interface was down or missing"),
    CLOCK_STEP("The host's clock was set back"),
    PARTIAL("A query's window that holds this second is incomplete"),
    OFFERED("Packets that came for a query that can be shed"),
    SHED("Those of them that it was not shown");

    private final String description;

    Tally(String description) {
        this.description = description;
    }

    public String column() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String description() {
        return description;
    }

    /** Whether it is a bool, and not a count. */
    public boolean isFlag() {
        return this == DOWN || this == CLOCK_STEP || this == PARTIAL;
    }

    @SuppressWarnings("EnumOrdinal") // Never leaves the process.
    public int code() {
        return ordinal();
    }
}
