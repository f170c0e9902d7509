package io.tapscope.protocols.tcp;

import io.tapscope.registry.protocol.Decoder;
import io.tapscope.registry.protocol.Packet;
import java.util.function.IntFunction;

/** For a protocol that runs over TCP and UDP. */
public record BothTransports(Decoder tcp, Decoder udp) implements Decoder {
    @Override
    public void foresee(IntFunction<Packet> packets, int count) {
        tcp.foresee(packets, count);
    }

    @Override
    public void accept(Packet packet) {
        (packet.protocol() == Packet.TCP ? tcp : udp).accept(packet);
    }

    @Override
    public void advance(long second) {
        tcp.advance(second);
        udp.advance(second);
    }

    @Override
    public void finish() {
        tcp.finish();
        udp.finish();
    }

    @Override
    public long heldSecond() {
        return Math.min(tcp.heldSecond(), udp.heldSecond());
    }
}
