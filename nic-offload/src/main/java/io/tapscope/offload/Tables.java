package io.tapscope.offload;

import io.tapscope.capture.decode.Label;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.offload.device.Device;
import io.tapscope.offload.generate.MapLayout;
import io.tapscope.offload.generate.Table;
import io.tapscope.offload.split.Abilities;
import io.tapscope.offload.split.Piece;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.List;
import java.util.function.Predicate;

/**
 * Empties the tables of a running program. It turns the program to a table's other half, and waits for the runs that
 * began before, so it reads nothing that could still change.
 */
final class Tables {
    private final Device device;
    private final int processors;
    private List<Open> open = List.of();

    private final class Open {
        final Table table;
        final Layout layout;
        final TupleBatch batch;
        final int partBytes;
        int half;

        Open(Table table) {
            this.table = table;
            layout = new Layout(table.grouping().schema());
            batch = new TupleBatch(layout);
            partBytes = table.partBytes();
        }

        long part(int processor, int which) {
            return device.map() + table.offset() + (2L * processor + which) * partBytes;
        }

        /** Of the fullest part in use. */
        long rows() {
            long most = 0;
            for (int processor = 0; processor < processors; processor++) {
                most = Math.max(most, Memory.word(part(processor, half)));
            }
            return most;
        }

        boolean isCrowded() {
            return rows() >= table.rows() - table.rows() / 8;
        }

        void choose(int which) {
            half = which;
            Memory.putByte(device.map() + MapLayout.HALVES + table.number(), half);
        }
    }

    Tables(Device device) {
        this.device = device;
        processors = device.target().processors();
    }

    /** Clears them. No program may be active. */
    void use(List<Table> tables) {
        open = tables.stream().map(Open::new).toList();
        for (Open own : open) {
            own.choose(0);
            for (int part = 0; part < 2 * processors; part++) {
                Memory.zero(own.part(part / 2, part % 2), own.table.firstRow());
            }
        }
    }

    void evict(Offloader.Rows rows) {
        for (Open own : open) {
            if (own.isCrowded()) {
                drain(_ -> false, rows);
            }
        }
    }

    void drain(Predicate<Piece> due, Offloader.Rows rows) {
        List<Open> closing =
                open.stream().filter(own -> due.test(own.table.piece())).toList();
        List<Open> turned = open.stream()
                .filter(own -> own.rows() > 0 && (own.isCrowded() || closing.contains(own)))
                .toList();
        if (!turned.isEmpty()) {
            turned.forEach(own -> own.choose(1 - own.half));
            device.awaitRuns();
            turned.forEach(own -> empty(own, 1 - own.half, !closing.contains(own), rows));
        }
    }

    void drainPaused(Offloader.Rows rows) {
        if (!open.isEmpty()) {
            device.awaitRuns();
            open.forEach(own -> empty(own, own.half, false, rows));
        }
    }

    private void empty(Open own, int half, boolean evicted, Offloader.Rows rows) {
        Table table = own.table;
        for (int processor = 0; processor < processors; processor++) {
            long part = own.part(processor, half);
            int count = (int) Memory.word(part);
            for (int first = 0; first < count; first += Batch.CAPACITY) {
                own.batch.wrap(
                        part + table.firstRow() + (long) first * table.rowBytes(),
                        Math.min(Batch.CAPACITY, count - first));
                resolveNames(own);
                rows.accept(table.piece(), own.batch, evicted);
            }
            if (count > 0) {
                Memory.zero(part, table.firstRow());
                device.chargeForRows((long) count * table.rowBytes());
            }
        }
        rows.drained(table.piece());
    }

    private void resolveNames(Open own) {
        List<Expr> keys = own.table.grouping().keys();
        for (int column = 0; column < keys.size(); column++) {
            if (keys.get(column) instanceof Expr.PacketField packet && Abilities.isName(packet)) {
                Slot slot = own.layout.slot(column);
                for (int i = 0; i < own.batch.size(); i++) {
                    long row = own.batch.row(i);
                    Label name =
                            device.nameOf(packet.field().origin(), slot.lane(0).read(row));
                    slot.clear(row);
                    if (name != null) {
                        slot.set(row, name.address());
                        slot.lane(1).write(row, name.length());
                    }
                }
            }
        }
    }
}
