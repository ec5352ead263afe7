import java.sql.*;

public class Ledger {
    public static void main(String[] args) throws Exception {
        try (Connection database = DriverManager.getConnection("jdbc:derby:ledger;create=true");
                Statement sql = database.createStatement()) {
            database.setAutoCommit(false);
            sql.execute("create table entry (id int primary key, account int, amount decimal(9, 2))");
            PreparedStatement insert = database.prepareStatement("insert into entry values (?, ?, ?)");
            for (int id = 0; id < 2000; id++) {
                insert.setInt(1, id);
                insert.setInt(2, id % 7);
                insert.setDouble(3, id * 0.25);
                insert.execute();
            }
            database.commit();
            sql.execute("delete from entry where account > 1");
            database.rollback();
            ResultSet rows = sql.executeQuery("select a.account, sum(b.amount) from entry a join entry b"
                    + " on a.id = b.id + 1 group by a.account order by 2");
            while (rows.next()) {
                System.out.println(rows.getInt(1) + " " + rows.getBigDecimal(2));
            }
            database.commit();
        }
    }
}
