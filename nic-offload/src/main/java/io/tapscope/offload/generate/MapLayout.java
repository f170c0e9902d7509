package io.tapscope.offload.generate;

/**
 * The one map: controls that the host writes, scratch space for each processor, and then the {@link Table tables}. The
 * host maps it into its own memory, so neither side needs a call to reach it.
 */
public final class MapLayout {
    /** A program passes all packets to the host unless this word holds its revision. */
    public static final int REVISION = 0;

    /** Added to the kernel's clock, it gives the time of capture. */
    public static final int CLOCK_OFFSET = 8;

    /** The clock's second. A packet of an earlier one may be late, which only the host can judge. */
    public static final int FLOOR = 16;

    /** For each table, a byte that names the half in use. */
    public static final int HALVES = 64;

    public static final int MOST_TABLES = 64;
    public static final int PARAMETERS = HALVES + MOST_TABLES;
    static final int PARAMETER_BYTES = 896;

    /** The index of each Ethernet interface, at the place that its low byte gives. Other frames go to the host. */
    static final int INTERFACES = PARAMETERS + PARAMETER_BYTES;

    static final int INTERFACE_PLACES = 256;
    static final int SCRATCH = INTERFACES + INTERFACE_PLACES * Integer.BYTES;
    static final int SCRATCH_BYTES = 4096;

    private MapLayout() {}

    public static int interfacePlace(int index) {
        return INTERFACES + (index & (INTERFACE_PLACES - 1)) * Integer.BYTES;
    }

    public static int firstTable(int processors) {
        return SCRATCH + processors * SCRATCH_BYTES;
    }
}
