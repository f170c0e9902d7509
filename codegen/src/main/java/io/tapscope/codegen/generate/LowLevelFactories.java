package io.tapscope.codegen.generate;

import io.tapscope.codegen.split.Operation;
import io.tapscope.lowlevel.DecodingNode;
import io.tapscope.lowlevel.PacketSelectNode;
import io.tapscope.lowlevel.PartialAggregateNode;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.type.Schema;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** For each kind of low-level node, asks for the classes that it needs, and says how to make it from them. */
final class LowLevelFactories {
    private final GeneratedClasses classes;

    LowLevelFactories(GeneratedClasses classes) {
        this.classes = classes;
    }

    /** The result takes the bytes that the node's table may have. With no {@code input}, it reads packets. */
    LongFunction<Node.Factory<Batch>> of(Operation operation, @Nullable Schema input, Schema output) {
        if (operation instanceof Operation.DecodeDatagrams decode) {
            var packets = classes.selector(decode.packets(), null, decode.use().input());
            var reader = of(decode.reader(), decode.use().output(), output);
            return bytes -> context -> new DecodingNode(
                    packets.get(), decode.use(), reader.apply(bytes).initialize(context), context);
        }
        if (operation instanceof Operation.PartialAggregate partial) {
            var code = classes.selector(partial.select(), input, output);
            var grouper = classes.grouper(partial.groups());
            var windows = classes.windows(partial.groups().windows());
            return bytes -> context -> new PartialAggregateNode(
                    code.get(), grouper.apply(context), windows.get(), partial.maxSlots(), bytes, context);
        }
        var code = classes.selector((Operation.Select) operation, input, output);
        return _ -> context -> new PacketSelectNode(code.get(), context);
    }
}
