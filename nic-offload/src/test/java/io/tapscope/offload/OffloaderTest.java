package io.tapscope.offload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapscope.capture.field.Fields;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.split.NodePlan;
import io.tapscope.codegen.split.Operation;
import io.tapscope.offload.device.Device;
import io.tapscope.offload.device.SimulatedCard;
import io.tapscope.offload.option.CardProfile;
import io.tapscope.offload.option.Offload;
import io.tapscope.offload.split.Piece;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.type.Schema;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.Test;

class OffloaderTest {
    private static final List<NodePlan> NODES = List.of(new NodePlan(
            "q#1",
            List.of(),
            Operation.Select.where(List.of(new Expr.PacketField(Fields.named("SYN")))),
            new Schema(List.of(), 0)));

    @Test
    void underAutoARefusedProgramLeavesAllToTheHostAndSaysWhy() throws IOException {
        Offloader offloader = new Offloader(refusingDevice(), Offload.AUTO);
        offloader.prepare(NODES, false, true);
        offloader.resume(Parameters.NONE);
        assertThat(offloader.status().mode()).isEqualTo(Offload.NONE);
        assertThat(offloader.status().placement()).contains("on the capture thread", "too complex");
    }

    @Test
    void otherwiseItIsAnErrorUnlessAQueryIsOnlyBeingDropped() throws IOException {
        Offloader offloader = new Offloader(refusingDevice(), Offload.KERNEL);
        assertThatThrownBy(() -> offloader.prepare(NODES, false, true)).hasMessage("too complex");
        assertThat(offloader.prepare(NODES, false, false)).allMatch(Piece::takesEveryPacket);
    }

    private static Device refusingDevice() {
        return (Device) Proxy.newProxyInstance(
                Device.class.getClassLoader(), new Class<?>[] {Device.class}, (_, method, arguments) -> {
                    if (method.getName().equals("load") && arguments[0] != null) {
                        throw new IOException("too complex");
                    }
                    return method.getName().equals("target")
                            ? SimulatedCard.targetOf(CardProfile.DEFAULT, List.of())
                            : null;
                });
    }
}
