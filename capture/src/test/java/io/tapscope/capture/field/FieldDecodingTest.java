package io.tapscope.capture.field;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.decode.LinkType;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import io.tapscope.traffic.Frame;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Properties that hold for every field of every frame, however it is cut or garbled. */
class FieldDecodingTest {
    private static final Frame TCP = Frame.payload("hello".getBytes(UTF_8)).tcp(1, 2, Frame.SYN, 3, 4);
    private static final Frame V4 = TCP.ip("10.0.0.1", "10.0.0.2");
    private static final Frame V6 = TCP.extension(60).extension(44).extension(0).ip("2001:db8::1", "2001:db8::2");
    private static final List<Frame> FRAMES = Stream.of(
                    V4,
                    V6,
                    TCP.ip("::1", "::2").vlan(5),
                    V4.vlan(1).vlan(2),
                    V4.mpls(1).mpls(2),
                    V6.pppoe(),
                    V4.gre(9).ip("1.1.1.1", "2.2.2.2"),
                    V6.ethernet().vxlan(7).ip("1.1.1.1", "2.2.2.2"),
                    V4.ethernet().geneve(7).ip("::1", "::2"),
                    V4.gtp(8).ip("1.1.1.1", "2.2.2.2").ip("::1", "::2"))
            .map(Frame::ethernet)
            .toList();

    private final Allocator memory = new Allocator(Budget.unlimited());
    private final long frame = memory.allocate(1024) + Frames.HEADROOM;
    private final PacketBatch batch = new PacketBatch();

    @AfterEach
    void free() {
        memory.close();
    }

    @Test
    void cuttingAFrameMakesFieldsNullButNeverWrong() {
        for (Frame whole : FRAMES) {
            Map<String, Object> full = decode(whole.bytes(999), whole.length(), LinkType.ETHERNET, 0);
            assertThat(full.get("inner_TCP_data") == null ? full.get("TCP_data") : full.get("inner_TCP_data"))
                    .isEqualTo("hello");
            for (int snap = 0; snap < whole.length(); snap++) {
                decode(whole.bytes(snap), whole.length(), LinkType.ETHERNET, 0).forEach((name, value) -> {
                    // A cut before a nested tunnel's header makes its carrier the innermost packet.
                    boolean nested = whole == FRAMES.getLast() && name.startsWith("inner_");
                    if (value instanceof String part && name.endsWith("_data") && !nested) {
                        assertThat((String) full.get(name)).startsWith(part);
                    } else if (!name.endsWith("caplen") && !nested) {
                        assertThat(value).as(name).isEqualTo(full.get(name));
                    }
                });
            }
        }
    }

    @Test
    void noFieldDependsOnBytesOutsideTheFrame() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 30_000; round++) {
            Frame whole = FRAMES.get(random.nextInt(FRAMES.size()));
            byte[] bytes = whole.bytes(1 + random.nextInt(whole.length() + 20));
            for (int changes = random.nextInt(4); changes > 0; changes--) {
                bytes[random.nextInt(bytes.length)] = (byte) (random.nextBoolean() ? random.nextInt() : 0);
            }
            LinkType link = random.nextBoolean()
                    ? LinkType.ETHERNET
                    : LinkType.values()[random.nextInt(LinkType.values().length)];
            int wire = random.nextInt(8) == 0 ? random.nextInt() : whole.length();
            assertThat(decode(bytes, wire, link, 0)).isEqualTo(decode(bytes, wire, link, 0xff));
        }
    }

    @Test
    void theOrdinaryPathAgreesWithTheGeneralOne() {
        SplittableRandom random = new SplittableRandom(2);
        for (int round = 0; round < 20_000; round++) {
            Frame packet = random.nextBoolean() ? V4 : TCP.ip("::1", "::2");
            packet = packet.patch(random.nextInt(10), HexFormat.of().toHexDigits((byte)
                    (random.nextBoolean() ? random.nextInt() : 0)));
            // A second tag sends the same packet down the general path.
            Frame ordinary = packet.patch(80, "00").vlan(1).ethernet();
            Frame general = packet.patch(80, "00").vlan(2).vlan(1).ethernet();
            Map<String, Object> expected = decode(general.bytes(999), general.length(), LinkType.ETHERNET, 0);
            Map<String, Object> actual = decode(ordinary.bytes(999), ordinary.length(), LinkType.ETHERNET, 0);
            Stream.of("len", "caplen", "vlan2")
                    .forEach(name -> Stream.of(expected, actual).forEach(fields -> fields.remove(name)));
            assertThat(actual).isEqualTo(expected);
        }
    }

    /** The fields that are not NULL. */
    private Map<String, Object> decode(byte[] bytes, int wireLength, LinkType link, int surroundings) {
        byte[] around = new byte[1024];
        Arrays.fill(around, (byte) surroundings);
        System.arraycopy(bytes, 0, around, Frames.HEADROOM, bytes.length);
        Memory.write(around, around.length, frame - Frames.HEADROOM);
        Frames frames = batch.frames();
        frames.address[0] = frame;
        frames.capturedLength[0] = bytes.length;
        frames.wireLength[0] = wireLength;
        frames.linkType[0] = link.code();
        batch.filled(1);
        Map<String, Object> values = new HashMap<>();
        for (Field field : Fields.columns()) {
            long[][] lanes = batch.column(field.id(), new int[1], 1);
            Column column = field.column();
            if (column.type() == Type.IP && lanes[0][0] != 0) {
                values.put(field.name(), new IpAddress(lanes[0][0], lanes[1][0], lanes[2][0]));
            } else if (column.type() == Type.STRING && lanes[1][0] >= 0) {
                values.put(field.name(), new String(Memory.read(lanes[0][0], (int) lanes[1][0]), ISO_8859_1));
            } else if (lanes.length == 1 && lanes[0][0] != -1) {
                assertThat(lanes[0][0] >>> column.bits())
                        .as("%s fits its declared bits", field.name())
                        .isZero();
                values.put(field.name(), lanes[0][0]);
            }
        }
        return values;
    }
}
