/** What network equipment says: NetFlow, IPFIX, sFlow, SNMP and DHCP. */
@NullMarked
package io.tapscope.protocols.management;

import org.jspecify.annotations.NullMarked;
