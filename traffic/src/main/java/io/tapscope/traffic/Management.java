package io.tapscope.traffic;

/**
 * The messages of exporters, agents and DHCP servers. Each flow is TCP from port 1000 of its source to 192.0.2.80:80.
 */
public final class Management {
    private static final String TARGET = "192.0.2.80";
    private static final int UPTIME_MILLIS = 60_000;
    private static final int TEMPLATE = 300;

    private Management() {}

    public static byte[] netFlow5(String source, int packets, int bytes, int sampling) {
        return new Wire()
                .u16(5, 1)
                .u32(UPTIME_MILLIS, Trace.START_SECONDS, 0, 1)
                .u16(0, sampling)
                .address(source)
                .address(TARGET)
                .address("192.0.2.254")
                .u16(3, 4)
                .u32(packets, bytes, 50_000, 52_000)
                .u16(1000, 80)
                .u8(0, 0x1b, 6, 0)
                .u16(64_500, 64_501)
                .u8(24, 24, 0, 0)
                .toBytes();
    }

    /** Of version 9 or 10. With {@code bytesFirst}, the two counters change places. */
    public static byte[] template(int version, boolean bytesFirst) {
        return export(
                version,
                version == 9 ? 0 : 2,
                new Wire()
                        .u16(TEMPLATE, 7, 8, 4, 12, 4, 7, 2, 11, 2, 4, 1)
                        .u16(bytesFirst ? 1 : 2, 4, bytesFirst ? 2 : 1, 4));
    }

    public static byte[] record(int version, String source, int firstCounter, int secondCounter) {
        return export(
                version,
                TEMPLATE,
                new Wire()
                        .address(source)
                        .address(TARGET)
                        .u16(1000, 80)
                        .u8(6)
                        .u32(firstCounter, secondCounter)
                        .u8(0, 0, 0));
    }

    /** A sample of a frame of 1,054 bytes, and one of counters. */
    public static byte[] sFlow(String source, int sampling) {
        Frame frame = Frame.payload(1000)
                .tcp(1000, 80, Frame.ACK, 1, 1)
                .ip(source, TARGET)
                .ethernet();
        Wire header = new Wire().u32(1, frame.length(), 0, 64).bytes(frame.bytes(64));
        Wire counters = new Wire()
                .u32(3, 6)
                .number(8, 10_000_000_000L)
                .u32(1, 3)
                .number(8, 5_000_000_000L)
                .u32(0, 0, 0, 0, 7, 0)
                .number(8, 6000)
                .u32(0, 0, 0, 0, 8, 0);
        return new Wire()
                .u32(5, 1)
                .address("192.0.2.9")
                .u32(0, 1, UPTIME_MILLIS, 2)
                .u32(1)
                .sized(
                        4,
                        new Wire().u32(1, 3, sampling, sampling, 0, 3, 4, 1, 1).sized(4, header))
                .u32(2)
                .sized(4, new Wire().u32(1, 3, 1, 1).sized(4, counters))
                .toBytes();
    }

    /** A response of version 2c with the system's name. */
    public static byte[] snmp(String community, String name) {
        Wire binding = new Wire().u8(6, 8, 0x2b, 6, 1, 2, 1, 1, 5, 0).u8(4).sized(1, new Wire().text(name));
        Wire unit = new Wire()
                .u8(2, 1, 77, 2, 1, 0, 2, 1, 0)
                .u8(0x30)
                .sized(1, new Wire().u8(0x30).sized(1, binding));
        return new Wire()
                .u8(0x30)
                .sized(
                        1,
                        new Wire()
                                .u8(2, 1, 1, 4)
                                .sized(1, new Wire().text(community))
                                .u8(0xa2)
                                .sized(1, unit))
                .toBytes();
    }

    /** The server names itself as the router and the name server. */
    public static byte[] dhcpOffer(String server, String offered) {
        return new Wire()
                .u8(2, 1, 6, 0)
                .u32(4711, 0, 0)
                .address(offered)
                .u32(0, 0)
                .u8(2, 0, 0, 0, 0, 2)
                .bytes(new byte[202])
                .u32(0x6382_5363L)
                .u8(53, 1, 2)
                .u8(54, 4)
                .address(server)
                .u8(3, 4)
                .address(server)
                .u8(6, 4)
                .address(server)
                .u8(51, 4)
                .u32(3600)
                .u8(255)
                .toBytes();
    }

    private static byte[] export(int version, int setId, Wire content) {
        int length = content.toBytes().length + 4;
        Wire header = version == 9 ? new Wire().u16(9, 1).u32(UPTIME_MILLIS) : new Wire().u16(10, 16 + length);
        return header.u32(Trace.START_SECONDS, 1, 7)
                .u16(setId, length)
                .bytes(content.toBytes())
                .toBytes();
    }
}
