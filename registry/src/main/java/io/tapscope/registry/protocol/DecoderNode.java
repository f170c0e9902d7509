package io.tapscope.registry.protocol;

import io.tapscope.registry.kernel.Selection;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Decoder}. It passes on no clock beyond the rows that the decoder may still give. */
public final class DecoderNode implements Node<TupleBatch> {
    private static final long SECOND = 1_000_000_000;

    private final Protocol protocol;
    private final NodeContext context;
    private final Rows rows;
    private final Decoder decoder;
    private final Packet packet;
    private final @Nullable Selection settings;
    private final @Nullable Layout settingsLayout;
    private long nextSecondNanos;
    private long clockNanos;
    private long announcedNanos;

    /**
     * What a query asks of a protocol.
     *
     * @param wanted which of the protocol's columns the {@code output} has
     */
    public record Use(Protocol protocol, Schema input, List<Integer> wanted, Schema output) {}

    /**
     * Starts the protocol's decoder.
     *
     * @param settings they project any row to the values of the protocol's, if it has some
     * @param decoders how many share the budget of its query
     */
    public DecoderNode(Use use, @Nullable SelectorCode settings, int decoders, NodeContext context) {
        this.context = context;
        protocol = use.protocol;
        rows = new Rows(use, decoders, context);
        packet = rows.newInputPacket();
        this.settings = settings == null ? null : new Selection(settings, context);
        settingsLayout = settings == null ? null : new Layout(settings.output());
        readSettings();
        decoder = protocol.decoder().apply(rows);
    }

    @Override
    public void accept(TupleBatch batch) {
        for (int from = 0; from < batch.size(); from += Decoder.MOST_FORESEEN) {
            decode(batch, from, Math.min(batch.size() - from, Decoder.MOST_FORESEEN));
        }
        rows.flush();
    }

    @Override
    public void accept(Command command) {
        boolean stepsBack = command instanceof Command.StepBack
                || (command instanceof Command.Heartbeat beat && beat.clockNanos() < clockNanos);
        if (stepsBack || command instanceof Command.End) {
            decoder.finish();
            nextSecondNanos = 0;
            clockNanos = 0;
            announcedNanos = 0;
        }
        if (command instanceof Command.Heartbeat beat) {
            clockNanos = beat.clockNanos();
            advance(clockNanos);
            rows.flush();
            long held = decoder.heldSecond();
            announcedNanos = Math.max(announcedNanos, held > clockNanos / SECOND ? clockNanos : held * SECOND);
            context.output().accept(new Command.Heartbeat(announcedNanos));
            return;
        }
        if (settings != null) {
            settings.follow(command);
            readSettings();
        }
        rows.flush();
        context.output().accept(command);
    }

    private void decode(TupleBatch batch, int from, int count) {
        decoder.foresee(i -> packet.at(batch.row(from + i)), count);
        for (int i = from; i < from + count; i++) {
            advance(packet.at(batch.row(i)).nanos());
            try {
                decoder.accept(packet);
            } catch (MalformedException malformed) {
                rows.countMalformed(malformed.reason());
            }
        }
    }

    private void advance(long nanos) {
        if (nanos >= nextSecondNanos) {
            long second = nanos / SECOND;
            nextSecondNanos = second < Long.MAX_VALUE / SECOND ? (second + 1) * SECOND : Long.MAX_VALUE;
            decoder.advance(second);
        }
    }

    private void readSettings() {
        if (settings == null || settingsLayout == null) {
            return;
        }
        settings.run(new TupleBatch(settingsLayout), 0, 1);
        for (int i = 0; i < protocol.settings().size(); i++) {
            long value = settingsLayout.slot(i).lane(0).read(settings.result(0).row(0));
            if (value < 1 || value > Integer.MAX_VALUE) {
                throw new LimitException(protocol.settings().get(i).name() + " of " + protocol.name()
                        + " must be from 1 to " + Integer.MAX_VALUE + ", not " + value);
            }
            rows.setSetting(i, value);
        }
    }
}
