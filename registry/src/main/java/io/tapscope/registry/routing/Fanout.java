package io.tapscope.registry.routing;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Output;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.ArrayList;
import java.util.List;

/** Delivers one node's output to all of its readers on the high-level thread. */
public final class Fanout implements Output {
    private final List<Receiver<TupleBatch>> readers = new ArrayList<>();

    public void add(Receiver<TupleBatch> reader) {
        readers.add(reader);
    }

    void remove(Receiver<TupleBatch> reader) {
        readers.remove(reader);
    }

    @Override
    public void accept(TupleBatch batch) {
        for (int i = 0; i < readers.size(); i++) {
            readers.get(i).accept(batch);
        }
    }

    @Override
    public void accept(Command command) {
        for (int i = 0; i < readers.size(); i++) {
            readers.get(i).accept(command);
        }
    }
}
