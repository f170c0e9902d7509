package io.tapscope.protocols.tcp;

import io.tapscope.protocols.state.Conversations;
import io.tapscope.protocols.state.Holds;
import io.tapscope.registry.protocol.Decoder;
import io.tapscope.registry.protocol.Packet;
import io.tapscope.registry.protocol.Rows;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Follows TCP connections, and gives each one's bytes to a {@link Session}. */
public final class TcpDecoder implements Decoder {
    /** The packets that it needs. */
    public static final String WHERE = "protocol = 6 AND (data_length > 0 OR flags & 7 <> 0)";

    private static final long SECOND = 1_000_000_000;
    private static final int IDLE_SECONDS = 300;
    private static final int HALF_OPEN_SECONDS = 30;
    /** For a missing segment, and for repeats after the end. */
    private static final int GAP_SECONDS = 10;
    /** For the segments that were sent before the first one seen. */
    private static final int SETTLE_SECONDS = 1;
    /** For what would show a session that it has misread a connection whose start it missed. */
    private static final int DOUBT_SECONDS = 3;

    final Rows rows;
    final Conversations<Connection> table;
    final Function<Connection, Session> sessions;
    private final int patienceSeconds;
    private final Holds holds = new Holds();

    /** A session may owe a row for {@code patienceSeconds}. */
    public TcpDecoder(Rows rows, int patienceSeconds, Function<Connection, Session> sessions) {
        this.rows = rows;
        this.patienceSeconds = patienceSeconds;
        this.sessions = sessions;
        table = new Conversations<>(rows, 0, this::due);
    }

    @Override
    public void foresee(IntFunction<Packet> packets, int count) {
        table.foresee(packets, count);
        table.foreseeAttached(Connection::touch);
    }

    @Override
    public void accept(Packet packet) {
        boolean syn = (packet.flags() & Packet.SYN) != 0;
        long record = table.find(packet, 0);
        int side = table.direction();
        if (record != 0 && syn && table.attached(record).isSupersededBy(side, packet)) {
            forget(table.attached(record));
            table.remove(record);
            record = 0;
        }
        if (record == 0) {
            if (!syn && packet.dataLength() == 0) {
                return;
            }
            record = table.open(packet, 0, packet.second() + HALF_OPEN_SECONDS);
            table.attach(record, new Connection(this, record));
            side = 0;
        }
        Connection connection = table.attached(record);
        connection.lastSecond = Math.max(connection.lastSecond, packet.second());
        connection.accept(side, packet);
        account(connection);
        table.makeRoom();
    }

    @Override
    public void advance(long second) {
        table.advance(second);
    }

    @Override
    public void finish() {
        table.finish();
    }

    @Override
    public long heldSecond() {
        return holds.earliest();
    }

    private void due(long record, long second, Conversations.Cause cause) {
        Connection connection = table.attached(record);
        if (cause != Conversations.Cause.DEADLINE || second >= quietAt(connection)) {
            forget(connection);
        } else {
            connection.stopWaiting((second - GAP_SECONDS) * SECOND);
            connection.settle((second - DOUBT_SECONDS) * SECOND);
            connection.giveUp((second - patienceSeconds) * SECOND);
            account(connection);
        }
    }

    private void account(Connection connection) {
        charge(connection, connection.tidy());
        long waiting = Holds.secondOf(connection.waitingSinceNanos());
        long owed = Holds.secondOf(connection.owedNanos());
        hold(connection, Math.min(waiting, owed));
        long deadline = Math.min(quietAt(connection), after(owed, patienceSeconds));
        deadline = Math.min(deadline, after(Holds.secondOf(connection.doubtNanos()), DOUBT_SECONDS));
        table.expireAt(
                connection.record,
                Math.min(deadline, after(waiting, connection.isUnsettled() ? SETTLE_SECONDS : GAP_SECONDS)));
    }

    private void forget(Connection connection) {
        connection.close();
        charge(connection, 0);
        hold(connection, Holds.NONE);
    }

    private void charge(Connection connection, int bytes) {
        rows.hold(bytes - connection.chargedBytes, true);
        connection.chargedBytes = bytes;
    }

    private void hold(Connection connection, long second) {
        holds.move(connection.heldSecond, second);
        connection.heldSecond = second;
    }

    private static long quietAt(Connection connection) {
        return after(
                connection.lastSecond,
                connection.isClosing() ? GAP_SECONDS : connection.isHalfOpen() ? HALF_OPEN_SECONDS : IDLE_SECONDS);
    }

    private static long after(long second, int seconds) {
        return second == Holds.NONE ? Holds.NONE : second + seconds + 1;
    }
}
