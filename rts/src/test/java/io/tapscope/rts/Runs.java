package io.tapscope.rts;

import io.tapscope.traffic.Frame;
import io.tapscope.traffic.PcapWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** Short ways to write captures and to run a query over them. */
final class Runs {
    static final long SECOND = 1_000_000_000;
    static final Frame DATAGRAM =
            Frame.payload(30).udp(1, 2).ip("10.0.0.1", "10.0.0.2").ethernet();

    private Runs() {}

    static List<List<Object>> rows(List<Path> files, Settings settings, String gsql) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        run(Tapscope.open(files, settings), gsql, rows);
        return rows;
    }

    static List<List<Object>> rows(Path file, String gsql) throws IOException {
        return rows(List.of(file), Settings.defaults(), gsql);
    }

    static Summary run(Tapscope opened, String gsql, List<List<Object>> rows) {
        try (Tapscope tapscope = opened) {
            tapscope.add(gsql).subscribe(row -> rows.add(row.values()));
            return tapscope.run();
        }
    }

    /** A pcap file with a {@link #DATAGRAM} at each of these times. */
    static byte[] capture(double... seconds) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var out =
                new PcapWriter(bytes, ByteOrder.LITTLE_ENDIAN, true, PcapWriter.ETHERNET, PcapWriter.WHOLE_FRAMES)) {
            for (double time : seconds) {
                out.write(Math.round(time * 1000) * 1_000_000, DATAGRAM);
            }
        }
        return bytes.toByteArray();
    }

    static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }
}
