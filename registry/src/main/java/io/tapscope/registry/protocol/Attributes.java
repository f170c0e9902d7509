package io.tapscope.registry.protocol;

import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * The columns of a protocol's stream. It starts with those that all have, and each call adds one and gives its number.
 */
public final class Attributes {
    public static final int TIME = 0;
    public static final int TIMESTAMP = 1;
    public static final int IFACE = 2;
    public static final int VLAN = 3;
    public static final int TUNNEL_ID = 4;
    public static final int SOURCE = 5;
    public static final int DESTINATION = 6;
    public static final int SOURCE_PORT = 7;
    public static final int DESTINATION_PORT = 8;
    public static final int PROTOCOL = 9;
    public static final int COMMON = 10;

    private final List<Column> columns = new ArrayList<>();
    private final List<String> descriptions = new ArrayList<>();

    public Attributes() {
        add(new Column("time", Type.INT, false, 34, Ordering.INCREASING), "Seconds since 1970");
        add(new Column("timestamp", Type.INT, false, 63, Ordering.INCREASING), "Nanoseconds since 1970");
        string("iface", "Interface of the first packet");
        integer("vlan", 12, "Its outermost VLAN");
        integer("tunnel_id", 32, "Its outermost tunnel's key, session, VNI or TEID");
        address("srcIP", "Source address, inside any tunnel");
        address("destIP", "Destination address");
        integer("srcPort", 16, "Source port");
        integer("destPort", 16, "Destination port");
        integer("protocol", 8, "IP protocol number");
    }

    /** With fewer than 64 bits, it is never negative. */
    public int integer(String name, int bits, String description) {
        return add(new Column(name, Type.INT, true, bits, Ordering.NONE), description);
    }

    public int flag(String name, String description) {
        return add(new Column(name, Type.BOOL, true, 1, Ordering.NONE), description);
    }

    public int string(String name, String description) {
        return of(Type.STRING, name, description);
    }

    public int address(String name, String description) {
        return of(Type.IP, name, description);
    }

    public int of(Type type, String name, String description) {
        return add(new Column(name, type, true, type == Type.MAC ? 48 : Long.SIZE, Ordering.NONE), description);
    }

    public List<Column> columns() {
        return List.copyOf(columns);
    }

    public String description(int column) {
        return descriptions.get(column);
    }

    /** The number of a last column, which has no name in queries and orders rows of equal time. */
    public int position() {
        return columns.size();
    }

    private int add(Column column, String description) {
        columns.add(column);
        descriptions.add(description);
        return columns.size() - 1;
    }
}
