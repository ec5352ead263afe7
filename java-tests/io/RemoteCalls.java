// options: -Djava.rmi.server.hostname=127.0.0.1
// stress: 9973
// trace: no
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.rmi.Remote;
import java.rmi.RemoteException;
import java.rmi.server.UnicastRemoteObject;
import java.util.List;

/** RMI over the loopback interface, and a Unix-domain socket. */
public class RemoteCalls {
    public interface Joiner extends Remote {
        String join(List<String> words) throws RemoteException;
    }

    public static void main(String[] args) throws Exception {
        Joiner local = words -> String.join("+", words);
        Joiner stub = (Joiner) UnicastRemoteObject.exportObject(local, 0, null,
                port -> new ServerSocket(port, 0, InetAddress.getLoopbackAddress()));
        Show.line("remote", stub.join(List.of("95", "27")));
        Show.thrownClass("remote failure", () -> stub.join(null));
        UnicastRemoteObject.unexportObject(local, true);

        var address = UnixDomainSocketAddress.of("socket");
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
                var client = SocketChannel.open(address);
                var accepted = server.accept()) {
            Show.line("unix", client.write(ByteBuffer.allocate(9)), accepted.read(ByteBuffer.allocateDirect(99)));
        }
    }
}
