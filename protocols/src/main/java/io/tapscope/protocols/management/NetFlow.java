package io.tapscope.protocols.management;

import static java.util.Objects.requireNonNullElse;

import io.tapscope.protocols.state.Recent;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.registry.protocol.Decoder;
import io.tapscope.registry.protocol.MalformedException;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.protocol.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The flow records of NetFlow 5, NetFlow 9 (RFC 3954) and IPFIX (RFC 7011). Version 5 is read as one fixed template.
 */
public final class NetFlow implements Decoder {
    public static final Protocol PROTOCOL = Protocol.of(
                    "NetFlow",
                    "Flow records of NetFlow 5 and 9 and of IPFIX, on any UDP port",
                    "protocol = 17 AND get_int(UDP_data, 0) >> 16 IN (5, 9, 10)",
                    FlowRecords.COLUMNS,
                    NetFlow::new)
            .acrossConversations();

    private static final int IPFIX = 10;
    private static final int FIRST_DATA_SET = 256;
    private static final int TEMPLATE_SECONDS = 24 * 3600;
    /** How long records wait for their template, which an exporter repeats every few minutes. */
    private static final int EARLY_SECONDS = 600;

    private static final int MOST_EARLY_SETS = 1000;
    private static final int V5_HEADER_BYTES = 24;
    private static final int V5_RECORD_BYTES = 48;

    /** Elements and lengths in turn. */
    private static final int[] V5 = {
        8, 4, 12, 4, 15, 4, 10, 2, 14, 2, 2, 4, 1, 4, 22, 4, 21, 4, 7, 2, 11, 2, 0, 1, 6, 1, 4, 1, 5, 1, 16, 2, 17, 2,
        0, 4
    };

    /** Stands for an options template, whose records describe no flows. */
    private static final int[] OPTIONS = {};

    private final Rows rows;
    private final FlowRecords records;
    private final Recent<String, int[]> templates;
    private final Recent<String, List<Early>> early;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Early(FlowRecords.Export export, byte[] set) {}

    private NetFlow(Rows rows) {
        this.rows = rows;
        records = new FlowRecords(rows);
        templates = new Recent<>(rows.allocator(), TEMPLATE_SECONDS, (_, forRoom) -> {
            if (forRoom) {
                rows.countGivenUp();
            }
        });
        early = new Recent<>(
                rows.allocator(), EARLY_SECONDS, (sets, _) -> sets.forEach(_ -> rows.countMalformed("no template")));
    }

    @Override
    public void accept(Packet packet) {
        Cursor in = packet.payload();
        int version = in.u16();
        int count = in.u16();
        // Other datagrams can start alike, so one counts as an export only if its lengths add up.
        if (version == 5 && count > 0 && packet.dataLength() == V5_HEADER_BYTES + count * V5_RECORD_BYTES) {
            long uptime = in.u32();
            long nanos = in.u32() * 1_000_000_000 + in.u32();
            long engine = in.skip(4).u16();
            records.read(packet, new FlowRecords.Export(version, engine, nanos, uptime, in.u16() & 0x3fff), V5, in);
        } else if (version == 9 && in.length() > 16 && addsUp(in.fork().skip(16), packet)) {
            long uptime = in.u32();
            long nanos = in.u32() * 1_000_000_000;
            sets(packet, new FlowRecords.Export(version, in.skip(4).u32(), nanos, uptime, 0), in);
        } else if (version == IPFIX && count == packet.dataLength() && count >= 16) {
            long nanos = in.u32() * 1_000_000_000;
            sets(packet, new FlowRecords.Export(version, in.skip(4).u32(), nanos, -1, 0), in);
        }
    }

    @Override
    public void advance(long second) {
        templates.advance(second);
        early.advance(second);
    }

    /** The templates stay, since a step of the clock does not change them. */
    @Override
    public void finish() {
        early.finish();
    }

    private static boolean addsUp(Cursor sets, Packet packet) {
        while (sets.length() >= 4) {
            int id = sets.u16();
            int length = sets.u16() - 4;
            if ((id > 1 && id < FIRST_DATA_SET) || length < 0 || length > sets.length()) {
                return sets.to() < packet.dataLength() || (id == 0 && length == -4 && sets.from() > 24);
            }
            sets.skip(length);
        }
        return true;
    }

    private void sets(Packet packet, FlowRecords.Export export, Cursor in) {
        String exporter = packet.source() + " " + packet.scope() + " " + export.version() + " " + export.domain() + " ";
        while (in.length() >= 4 && in.fork().u32() != 0) {
            int id = in.u16();
            Cursor set = in.take(in.u16() - 4);
            int[] template = id < FIRST_DATA_SET ? null : templates.get(exporter + id);
            if (template != null) {
                records.read(packet, export, template, set);
            } else if (id >= FIRST_DATA_SET) {
                postpone(exporter + id, new Early(export, set.copy()));
            } else if (id <= 3) {
                while (set.length() >= 4 && set.fork().u16() >= FIRST_DATA_SET) {
                    learn(packet, exporter + set.u16(), template(set, id));
                }
            }
        }
    }

    private void postpone(String key, Early set) {
        List<Early> sets = Objects.requireNonNullElseGet(early.get(key), ArrayList::new);
        if (sets.size() == MOST_EARLY_SETS) {
            sets.removeFirst();
            rows.countMalformed("no template");
        }
        sets.add(set);
        early.put(
                key,
                sets,
                sets.stream().mapToLong(each -> 100L + each.set.length).sum());
    }

    private void learn(Packet packet, String key, int @Nullable [] template) {
        if (template == null) {
            templates.remove(key);
            return;
        }
        templates.put(key, template, (long) template.length * Integer.BYTES);
        for (Early set : requireNonNullElse(early.remove(key), List.<Early>of())) {
            records.read(packet, set.export, template, Cursor.of(set.set));
        }
    }

    /** Null if the template is withdrawn. The sets 0 and 2 have templates, and 1 and 3 those of options. */
    private static int @Nullable [] template(Cursor set, int kind) {
        int count = set.u16();
        if (kind == 1) {
            set.skip((long) count + set.u16());
            return OPTIONS;
        }
        set.skip(kind == 3 && count > 0 ? 2 : 0);
        MalformedException.unless(4 * count <= set.length(), "cut short");
        int[] fields = new int[2 * count];
        for (int i = 0; i < fields.length; i += 2) {
            fields[i] = set.u16();
            fields[i + 1] = set.u16();
            set.skip(kind >= 2 && fields[i] >= 0x8000 ? 4 : 0);
            MalformedException.unless(fields[i + 1] > 0, "a field of no length");
        }
        return count == 0 ? null : kind == 3 ? OPTIONS : fields;
    }
}
