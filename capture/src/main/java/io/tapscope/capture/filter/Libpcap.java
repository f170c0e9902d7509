package io.tapscope.capture.filter;

import io.tapscope.capture.format.RecordReader;
import io.tapscope.registry.memory.Memory;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import jnr.ffi.LibraryLoader;
import org.jspecify.annotations.Nullable;

/** The filter compiler of libpcap, which is loaded only if a filter is given. */
final class Libpcap {
    private static final int UNKNOWN_NETMASK = -1;
    private static final int OPTIMISE = 1;
    private static @Nullable Calls calls;

    private Libpcap() {}

    /** Public for JNR. */
    public interface Calls {
        long openDead(int linkType, int snapLength);

        int compile(long handle, long[] program, String filter, int optimise, int netmask);

        String error(long handle);

        void freeCode(long[] program);

        void close(long handle);
    }

    /** Throws an {@link IllegalArgumentException} with libpcap's own words if the filter is wrong for this link. */
    static synchronized List<Instruction> compile(String filter, int linkType) throws IOException {
        Calls pcap = load();
        long handle = pcap.openDead(linkType, RecordReader.MAX_PACKET_BYTES);
        long[] program = new long[2];
        try {
            if (pcap.compile(handle, program, filter, OPTIMISE, UNKNOWN_NETMASK) != 0) {
                throw new IllegalArgumentException(pcap.error(handle));
            }
            return IntStream.range(0, (int) program[0])
                    .mapToObj(i -> Instruction.unpack(Memory.word(program[1] + (long) i * Long.BYTES)))
                    .toList();
        } finally {
            pcap.freeCode(program);
            pcap.close(handle);
        }
    }

    private static Calls load() throws IOException {
        if (calls == null) {
            try {
                calls = LibraryLoader.create(Calls.class)
                        .map("openDead", "pcap_open_dead")
                        .map("compile", "pcap_compile")
                        .map("error", "pcap_geterr")
                        .map("freeCode", "pcap_freecode")
                        .map("close", "pcap_close")
                        .failImmediately()
                        .load("pcap");
            } catch (UnsatisfiedLinkError missing) {
                throw new IOException(
                        "a pcap filter needs libpcap;"
                                + " install it (Debian's package is libpcap0.8), or put the condition in WHERE",
                        missing);
            }
        }
        return calls;
    }
}
