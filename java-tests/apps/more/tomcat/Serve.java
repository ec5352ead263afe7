import jakarta.servlet.http.*;
import java.io.IOException;
import java.net.URI;
import java.net.http.*;
import java.nio.file.Path;
import org.apache.catalina.startup.Tomcat;

public class Serve {
    @SuppressWarnings("serial")
    static class Echo extends HttpServlet {
        @Override
        protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
            response.getWriter().print(request.getParameter("n") + " " + request.getInputStream().readAllBytes().length
                    + " " + request.getSession().isNew());
        }
    }

    public static void main(String[] args) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        var context = tomcat.addContext("", Path.of("").toAbsolutePath().toString());
        Tomcat.addServlet(context, "echo", new Echo()).addMapping("/echo");
        tomcat.start();
        HttpClient client = HttpClient.newHttpClient();
        for (String path : new String[] {"/echo?n=1", "/echo?n=2", "/missing"}) {
            URI address = URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + path);
            var request = HttpRequest.newBuilder(address)
                    .POST(HttpRequest.BodyPublishers.ofByteArray(new byte[path.endsWith("2") ? 1 << 20 : 5])).build();
            var response = client.send(request, HttpResponse.BodyHandlers.ofString());
            System.out.println(response.statusCode() == 200 ? response.body() : response.statusCode());
        }
        tomcat.stop();
        tomcat.destroy();
    }
}
