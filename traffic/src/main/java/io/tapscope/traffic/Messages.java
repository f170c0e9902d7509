package io.tapscope.traffic;

import java.util.Arrays;

/** Layer-7 messages, as ordinary clients and servers send them. */
public final class Messages {
    private static final int[] CIPHERS = {
        0x1a1a, 0x1301, 0x1302, 0x1303, 0xc02b, 0xc02f, 0xc02c, 0xc030, 0xcca9, 0xcca8, 0xc013, 0xc014, 0x9c, 0x9d,
        0x2f, 0x35
    };

    private Messages() {}

    public static byte[] dnsOverTcp(byte[] message) {
        return new Wire().sized(2, new Wire().bytes(message)).toBytes();
    }

    /** With EDNS. */
    public static byte[] dnsQuery(int id, String name, int type) {
        return question(new Wire().u16(id, 0x0100, 1, 0, 0, 1), name, type)
                .u8(0)
                .u16(41, 1232, 0, 0, 0)
                .toBytes();
    }

    /** The answers point at the name in the question. */
    public static byte[] dnsReply(int id, String name, int type, int code, String... addresses) {
        Wire message = question(new Wire().u16(id, 0x8180 | code, 1, addresses.length, 0, 0), name, type);
        for (String address : addresses) {
            message.u16(0xc00c, address.contains(":") ? 28 : 1, 1).u32(300).sized(2, new Wire().address(address));
        }
        return message.toBytes();
    }

    public static byte[] httpRequest(String method, String host, String uri) {
        return new Wire()
                .text(method + " " + uri + " HTTP/1.1\r\nHost: " + host)
                .text("\r\nUser-Agent: generated/1.0 (X11; Linux)\r\nAccept: text/html,*/*;q=0.8\r\n")
                .text("Accept-Language: en\r\nAccept-Encoding: gzip, br\r\nConnection: keep-alive\r\n\r\n")
                .toBytes();
    }

    public static byte[] httpResponse(int status, byte[] body, boolean chunked) {
        Wire message = new Wire()
                .text("HTTP/1.1 " + status + " Status\r\nDate: Thu, 01 Jan 2026 00:00:00 GMT\r\n")
                .text("Server: generated\r\nContent-Type: application/octet-stream\r\nCache-Control: no-cache\r\n");
        if (!chunked) {
            return message.text("Content-Length: " + body.length + "\r\n\r\n")
                    .bytes(body)
                    .toBytes();
        }
        message.text("Transfer-Encoding: chunked\r\n\r\n");
        for (int from = 0; from < body.length; from += 4096) {
            byte[] chunk = Arrays.copyOfRange(body, from, Math.min(body.length, from + 4096));
            message.text(Integer.toHexString(chunk.length) + "\r\n")
                    .bytes(chunk)
                    .text("\r\n");
        }
        return message.text("0\r\n\r\n").toBytes();
    }

    /**
     * A message of an INVITE, which starts with this line. If {@code mediaHost} is not empty, it asks for audio there.
     */
    public static byte[] sip(String startLine, String call, String mediaHost, int mediaPort) {
        String body = mediaHost.isEmpty() ? "" : description(mediaHost, mediaPort);
        return new Wire()
                .text(startLine + "\r\nVia: SIP/2.0/UDP example.com;branch=z9hG4bK" + call)
                .text("\r\nFrom: \"Desk\" <sip:desk@example.com>;tag=1\r\nTo: <sip:lobby@example.com>\r\nCall-ID: "
                        + call)
                .text("\r\nCSeq: 1 INVITE\r\nContent-Type: application/sdp\r\nContent-Length: " + body.length()
                        + "\r\n\r\n" + body)
                .toBytes();
    }

    public static String description(String mediaHost, int mediaPort) {
        return "v=0\r\no=- 1 1 IN IP4 " + mediaHost + "\r\ns=-\r\nc=IN IP4 " + mediaHost + "\r\nt=0 0\r\nm=audio "
                + mediaPort + " RTP/AVP 8\r\na=rtpmap:8 PCMA/8000\r\n";
    }

    /** 20 ms of PCMA. */
    public static byte[] rtp(int sequence) {
        return new Wire()
                .u8(0x80, 8)
                .u16(sequence)
                .u32(160L * sequence, 0xabcd)
                .bytes(new byte[160])
                .toBytes();
    }

    /** It has the ciphers and extensions of the example in the JA4 specification, and GREASE among them. */
    public static byte[] clientHello(String name, int keyBytes) {
        Wire extensions = new Wire()
                .u16(0x2a2a, 0)
                .u16(0)
                .sized(2, new Wire().sized(2, new Wire().u8(0).sized(2, new Wire().text(name))))
                .u16(0x17, 0)
                .u16(0xff01, 1)
                .u8(0)
                .u16(0x0a, 6, 4, 0x1d, 0x17)
                .u16(0x0b, 2, 0x0100)
                .u16(0x23, 0)
                .u16(0x10)
                .sized(2, new Wire().sized(2, new Wire().text("\2h2\10http/1.1")))
                .u16(5, 5)
                .u8(1, 0, 0, 0, 0)
                .u16(0x0d, 18, 16, 0x0403, 0x0804, 0x0401, 0x0503, 0x0805, 0x0501, 0x0806, 0x0601)
                .u16(0x12, 0)
                .u16(0x33)
                .sized(2, new Wire().sized(2, new Wire().u16(0x1d, keyBytes).bytes(new byte[keyBytes])))
                .u16(0x2d, 2, 0x0101)
                .u16(0x2b, 7)
                .u8(6)
                .u16(0x3a3a, 0x0304, 0x0303)
                .u16(0x1b, 3)
                .u8(2, 0, 2)
                .u16(0x4469, 5, 3)
                .text("\2h2")
                .u16(0x15, 4, 0, 0);
        return handshake(1, hello().sized(2, new Wire().u16(CIPHERS)).u8(1, 0).sized(2, extensions));
    }

    /** The version is a number such as 0x0304. */
    public static byte[] serverHello(int version) {
        Wire extensions = version < 0x0304 ? new Wire() : new Wire().u16(0x2b, 2, version);
        Wire hello = new Wire().u16(Math.min(version, 0x0303)).bytes(new byte[33]);
        return handshake(2, hello.u16(version < 0x0304 ? 0xc013 : 0x1301).u8(0).sized(2, extensions));
    }

    /** Puts bytes in TLS records of a type, 22 for the handshake and 23 for data, with at most so many in each. */
    public static byte[] tlsRecords(int type, byte[] content, int most) {
        Wire records = new Wire();
        for (int from = 0; from < content.length; from += most) {
            int to = Math.min(content.length, from + most);
            records.u8(type).u16(0x0303, to - from).bytes(Arrays.copyOfRange(content, from, to));
        }
        return records.toBytes();
    }

    private static Wire hello() {
        return new Wire().u16(0x0303).bytes(new byte[32]).u8(32).bytes(new byte[32]);
    }

    private static byte[] handshake(int type, Wire body) {
        return new Wire().u8(type).sized(3, body).toBytes();
    }

    private static Wire question(Wire message, String name, int type) {
        for (String label : name.split("\\.", -1)) {
            message.sized(1, new Wire().text(label));
        }
        return message.u8(0).u16(type, 1);
    }
}
