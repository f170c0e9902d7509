package io.tapscope.protocols.tls;

import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.MalformedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * What a ClientHello or a ServerHello says; see RFC 8446, section 4.1. The lists leave out GREASE.
 *
 * @param version the highest that a client offers, or the one that a server chose
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Hello(
        int version, @Nullable String name, List<String> protocols, int[] ciphers, int[] extensions, int[] signatures) {
    static final int CLIENT = 1;
    static final int SERVER = 2;
    static final int SERVER_NAME = 0;
    static final int PROTOCOLS = 16;
    static final int MOST_BYTES = 64 << 10;
    private static final int SIGNATURES = 13;
    private static final int VERSIONS = 43;
    private static final int RANDOM_BYTES = 32;

    /** Null if the first message of these handshake bytes has not all come. */
    static @Nullable Hello first(Cursor in) {
        if (in.length() < 4) {
            return null;
        }
        boolean isClient = in.u8() == CLIENT;
        long length = in.number(3);
        MalformedException.unless(length <= MOST_BYTES, "a hello is too long");
        return length > in.length() ? null : read(in.take(length), isClient);
    }

    int heapBytes() {
        int bytes = 200 + (name == null ? 0 : name.length());
        for (String protocol : protocols) {
            bytes += 50 + protocol.length();
        }
        return bytes + Integer.BYTES * (ciphers.length + extensions.length + signatures.length);
    }

    private static Hello read(Cursor in, boolean isClient) {
        int version = in.u16();
        in.skip(in.skip(RANDOM_BYTES).u8());
        int[] ciphers = codes(in.take(isClient ? in.u16() : 2));
        in.skip(isClient ? in.u8() : 1);
        String name = null;
        List<String> protocols = new ArrayList<>();
        IntArrayList types = new IntArrayList();
        int[] signatures = {};
        for (Cursor all = in.isEmpty() ? in : in.take(in.u16()); !all.isEmpty(); ) {
            int type = all.u16();
            Cursor data = all.take(all.u16());
            if (!isGrease(type)) {
                types.addInt(type);
            }
            if (type == SERVER_NAME && !data.isEmpty() && name == null) {
                name = data.take(data.skip(3).u16()).text();
            } else if (type == PROTOCOLS) {
                for (data.skip(2); !data.isEmpty(); ) {
                    protocols.add(data.take(data.u8()).text());
                }
            } else if (type == SIGNATURES) {
                signatures = codes(data.take(data.u16()));
            } else if (type == VERSIONS) {
                int[] versions = codes(data.take(isClient ? data.u8() : 2));
                for (int i = 0; i < versions.length; i++) {
                    version = i == 0 ? versions[i] : Math.max(version, versions[i]);
                }
            }
        }
        return new Hello(version, name, protocols, ciphers, types.toIntArray(), signatures);
    }

    private static int[] codes(Cursor list) {
        int[] codes = new int[list.length() / 2];
        int count = 0;
        while (list.length() >= 2) {
            codes[count] = list.u16();
            count += isGrease(codes[count]) ? 0 : 1;
        }
        return Arrays.copyOf(codes, count);
    }

    /** RFC 8701. */
    private static boolean isGrease(int code) {
        return (code & 0x0f0f) == 0x0a0a && code >> 8 == (code & 0xff);
    }
}
