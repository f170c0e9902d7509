package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapscope.traffic.Frame;
import io.tapscope.traffic.Management;
import io.tapscope.traffic.Messages;
import io.tapscope.traffic.PcapWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Reads packets written as a time and then headers from the inside out: {@code 1.5 data:hi udp:1,2 ip:::1,::2 eth}. */
final class PacketLines {
    private PacketLines() {}

    static Path write(Path file, int linkType, String lines) throws IOException {
        try (PcapWriter out = new PcapWriter(file, linkType)) {
            for (String line : lines.lines().toList()) {
                List<String> words = List.of(line.strip().split(" +"));
                Frame frame = Frame.payload(0);
                for (String word : words.subList(1, words.size())) {
                    frame = wrap(frame, word);
                }
                out.write(new BigDecimal(words.getFirst()).movePointRight(9).longValueExact(), frame);
            }
        }
        return file;
    }

    private static Frame wrap(Frame frame, String word) {
        String[] step = (word.contains(":") ? word : word + ":").split(":", 2);
        String[] values = step[1].split(",");
        IntUnaryOperator number =
                index -> index < values.length ? Long.decode(values[index]).intValue() : 0;
        return switch (step[0]) {
            case "data" -> Frame.payload(URLDecoder.decode(step[1], ISO_8859_1).getBytes(ISO_8859_1));
            case "query" -> Frame.payload(Messages.dnsQuery(number.applyAsInt(0), values[1], 1));
            case "reply" -> Frame.payload(Messages.dnsReply(number.applyAsInt(0), values[1], 1, number.applyAsInt(2)));
            case "hello" -> Frame.payload(Messages.tlsRecords(22, Messages.clientHello(values[0], 32), 9999));
            case "welcome" -> Frame.payload(Messages.tlsRecords(22, Messages.serverHello(number.applyAsInt(0)), 9999));
            case "sip" -> Frame.payload(Messages.sip("SIP/2.0 " + values[0] + " Status", values[1], "", 0));
            case "rtp" -> Frame.payload(Messages.rtp(number.applyAsInt(0)));
            case "offer" -> Frame.payload(Management.dhcpOffer(values[0], values[1]));
            case "zeros" -> Frame.payload(number.applyAsInt(0));
            case "tcp" ->
                frame.tcp(number.applyAsInt(0), number.applyAsInt(1), number.applyAsInt(2), number.applyAsInt(3), 0);
            case "udp" -> frame.udp(number.applyAsInt(0), number.applyAsInt(1));
            case "icmp" -> frame.icmp(number.applyAsInt(0), number.applyAsInt(1));
            case "ext" -> frame.extension(number.applyAsInt(0));
            case "ip" -> frame.ip(values[0], values[1]);
            case "gre" -> frame.gre(number.applyAsInt(0));
            case "vxlan" -> frame.vxlan(number.applyAsInt(0));
            case "geneve" -> frame.geneve(number.applyAsInt(0));
            case "gtp" -> frame.gtp(number.applyAsInt(0));
            case "mpls" -> frame.mpls(number.applyAsInt(0));
            case "pppoe" -> frame.pppoe();
            case "vlan" -> frame.vlan(number.applyAsInt(0));
            case "eth" -> frame.ethernet();
            case "hex" -> frame.under(step[1]);
            case "as" -> frame.as(number.applyAsInt(0));
            case "patch" -> frame.patch(number.applyAsInt(0), values[1]);
            default -> throw new IllegalArgumentException(word);
        };
    }
}
