package io.tapscope.protocols;

import io.tapscope.protocols.dns.Dns;
import io.tapscope.protocols.ip.Flows;
import io.tapscope.protocols.management.Dhcp;
import io.tapscope.protocols.management.NetFlow;
import io.tapscope.protocols.management.SFlow;
import io.tapscope.protocols.management.Snmp;
import io.tapscope.protocols.tcp.TcpStream;
import io.tapscope.protocols.text.Http;
import io.tapscope.protocols.text.Rtp;
import io.tapscope.protocols.text.Signalling;
import io.tapscope.protocols.tls.Quic;
import io.tapscope.protocols.tls.Tls;
import io.tapscope.registry.plugin.Plugin;
import io.tapscope.registry.protocol.Protocol;
import java.util.List;

/** The built-in protocols. */
public final class Protocols implements Plugin {
    @Override
    public List<Protocol> protocols() {
        return List.of(
                Flows.PROTOCOL,
                TcpStream.PROTOCOL,
                Dns.UNICAST,
                Dns.MULTICAST,
                Http.PROTOCOL,
                Tls.PROTOCOL,
                Quic.PROTOCOL,
                Signalling.SIP,
                Signalling.RTSP,
                Rtp.PROTOCOL,
                NetFlow.PROTOCOL,
                SFlow.PROTOCOL,
                Snmp.PROTOCOL,
                Dhcp.PROTOCOL);
    }
}
