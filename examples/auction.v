// A sealed-bid auction of three. The highest bid wins, the first if there is a tie, and pays the second highest.
module auction (
    input  [7:0] a, b, c,
    output [1:0] winner,
    output [7:0] price
);
    wire       b_leads = b > a;
    wire [7:0] high = b_leads ? b : a;
    wire [7:0] low = b_leads ? a : b;
    wire       c_wins = c > high;

    assign winner = c_wins ? 2 : b_leads;
    assign price = c_wins ? high : c > low ? c : low;
endmodule
