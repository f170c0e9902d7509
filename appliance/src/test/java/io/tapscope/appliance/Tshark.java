package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Each packet's fields as tshark decodes them, by default with reassembly off. A field has a value for each header that
 * has it.
 */
final class Tshark {
    private static final String BETWEEN = "\1";
    private static final List<String> FIELDS =
            List.of(("frame.protocols frame.time_epoch frame.len frame.cap_len ip.src ip.dst"
                            + " ip.ttl ip.len ipv6.src ipv6.dst ipv6.hlim ipv6.plen"
                            + " tcp.srcport tcp.dstport tcp.seq_raw tcp.len tcp.flags"
                            + " udp.srcport udp.dstport sctp.srcport sctp.dstport"
                            + " vlan.id ieee8021ad.id eth.src wlan.sa sll.src.eth mpls.label")
                    .split(" "));

    record Packet(List<String> protocols, Map<String, List<String>> fields) {
        /** The empty string if there is no such occurrence. */
        String get(String field, int occurrence) {
            return occurrence < fields.get(field).size() ? fields.get(field).get(occurrence) : "";
        }

        /** A field of the header at this place among the protocols. */
        String at(int layer, String field) {
            String protocol = protocols.get(layer);
            return get(protocol + "." + field, Collections.frequency(protocols.subList(0, layer), protocol));
        }
    }

    private Tshark() {}

    static List<Packet> read(Path capture) throws IOException, InterruptedException {
        return read(
                capture, FIELDS, "-o ip.defragment:FALSE -o ipv6.defragment:FALSE -o tcp.desegment_tcp_streams:FALSE");
    }

    /** The first of the fields is frame.protocols. */
    static List<Packet> read(Path capture, List<String> fields, String options)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of("tshark", "-n", "-r", capture.toString(), "-T", "fields", "-E", "aggregator=" + BETWEEN));
        command.addAll(List.of(options.split(" ")));
        fields.forEach(field -> command.addAll(List.of("-e", field)));
        Process tshark = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        // Wireshark lists pcapng's custom blocks as frames too, of bare data.
        List<Packet> packets = tshark.inputReader()
                .lines()
                .filter(line -> !line.startsWith("data\t"))
                .map(line -> parse(fields, line))
                .toList();
        assertThat(tshark.waitFor()).isZero();
        return packets;
    }

    private static Packet parse(List<String> names, String line) {
        String[] cells = line.split("\t", -1);
        Map<String, List<String>> fields = new HashMap<>();
        for (int i = 0; i < cells.length; i++) {
            fields.put(names.get(i), List.of(cells[i].split(BETWEEN)));
        }
        return new Packet(List.of(cells[0].split(":")), fields);
    }
}
