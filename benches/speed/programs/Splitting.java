import java.io.*;
import java.util.*;

public class Splitting {
    public static void main(String[] arguments) throws IOException {
        StringTokenizer words = new StringTokenizer(new BufferedReader(new InputStreamReader(System.in)).readLine());
        long sum = 0;
        while (words.hasMoreTokens()) sum += Long.parseLong(words.nextToken());
        System.out.printf("%d%n", sum);
    }
}
