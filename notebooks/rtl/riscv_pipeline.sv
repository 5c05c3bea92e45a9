// Five stages: fetch, decode, execute, memory and write-back. The registers d_, e_, m_ and w_ feed the last four.
module riscv_pipeline (
    input clk, input rst,
    input flush,                                                   // fetch nothing, and let the rest finish
    input load, input [9:0] load_address, input [31:0] load_word,  // writes the program during the reset
    output [31:0] result);
  localparam LUI = 7'b0110111, AUIPC = 7'b0010111, JAL = 7'b1101111, JALR = 7'b1100111, BRANCH = 7'b1100011,
             LOAD = 7'b0000011, STORE = 7'b0100011, OP_IMM = 7'b0010011, OP = 7'b0110011;

  reg [31:0] pc;
  reg [31:0] regs [0:31];
  reg [31:0] imem [0:1023];
  reg [31:0] dmem [0:1023];

  reg d_valid;
  reg [31:0] d_pc, d_inst;
  reg e_writes, e_load, e_store, e_branch, e_jal, e_jalr, e_multiply, e_from_pc, e_immediate, e_alternate;
  reg [2:0] e_funct3, e_operation;
  reg [4:0] e_rd, e_rs1, e_rs2;
  reg [31:0] e_pc, e_a, e_b, e_imm;
  reg m_writes, m_load, m_store;
  reg [4:0] m_rd;
  reg [31:0] m_value, m_b;
  reg w_writes;
  reg [4:0] w_rd;
  reg [31:0] w_value;
  assign result = w_value;

  // Decode. A register that is being written back is read from the stage that writes it.
  wire [6:0] opcode = d_inst[6:0];
  wire [2:0] funct3 = d_inst[14:12];
  wire [4:0] rd = d_inst[11:7], rs2 = d_inst[24:20];
  wire [4:0] rs1 = opcode == LUI ? 0 : d_inst[19:15];  // LUI adds its immediate to x0
  wire computes = opcode == OP || opcode == OP_IMM;
  wire writes = computes || opcode == LUI || opcode == AUIPC || opcode == JAL || opcode == JALR || opcode == LOAD;
  wire reads_rs2 = opcode == OP || opcode == BRANCH || opcode == STORE;
  wire [31:0] read_a = rs1 == 0 ? 0 : w_writes && w_rd == rs1 ? w_value : regs[rs1];
  wire [31:0] read_b = rs2 == 0 ? 0 : w_writes && w_rd == rs2 ? w_value : regs[rs2];
  reg [31:0] imm;
  always @* case (opcode)
    LUI, AUIPC: imm = {d_inst[31:12], 12'b0};
    JAL:        imm = {{12{d_inst[31]}}, d_inst[19:12], d_inst[20], d_inst[30:21], 1'b0};
    BRANCH:     imm = {{20{d_inst[31]}}, d_inst[7], d_inst[30:25], d_inst[11:8], 1'b0};
    STORE:      imm = {{20{d_inst[31]}}, d_inst[31:25], d_inst[11:7]};
    default:    imm = {{20{d_inst[31]}}, d_inst[31:20]};
  endcase

  // A loaded word comes a cycle too late to be forwarded, so its reader waits in decode.
  wire stall = d_valid && e_load && e_writes && (e_rd == rs1 || reads_rs2 && e_rd == rs2);

  // Execute. The newest result for a register wins.
  wire [31:0] a = m_writes && m_rd == e_rs1 ? m_value : w_writes && w_rd == e_rs1 ? w_value : e_a;
  wire [31:0] b = m_writes && m_rd == e_rs2 ? m_value : w_writes && w_rd == e_rs2 ? w_value : e_b;
  wire [31:0] x = e_from_pc ? e_pc : a;
  wire [31:0] y = e_immediate ? e_imm : b;
  wire [31:0] sum = x + y;
  reg [31:0] alu;
  always @* case (e_operation)
    0: alu = e_alternate ? x - y : sum;
    1: alu = x << y[4:0];
    2: alu = $signed(x) < $signed(y) ? 1 : 0;
    3: alu = x < y ? 1 : 0;
    4: alu = x ^ y;
    5: if (e_alternate) alu = $signed(x) >>> y[4:0]; else alu = x >> y[4:0];
    6: alu = x | y;
    default: alu = x & y;
  endcase

  wire [63:0] wide_a = e_funct3[1:0] == 3 ? {32'b0, a} : {{32{a[31]}}, a};
  wire [63:0] wide_b = e_funct3[1:0] == 1 ? {{32{b[31]}}, b} : {32'b0, b};
  wire [63:0] product = wide_a * wide_b;
  wire [31:0] multiplied = e_funct3[1:0] == 0 ? product[31:0] : product[63:32];

  // Fetch goes straight on, so a jump or a taken branch discards the two instructions behind it.
  wire holds = !e_funct3[2] ? a == b : e_funct3[1] ? a < b : $signed(a) < $signed(b);
  wire taken = e_branch && e_funct3[2:1] != 1 && holds != e_funct3[0];
  wire jump = e_jal || e_jalr || taken;
  wire issue = d_valid && !stall && !jump && !rst;

  always @(posedge clk) begin
    if (rst && load) imem[load_address] <= load_word;

    if (rst) begin
      pc <= 0;
      d_valid <= 0;
    end else if (jump) begin
      pc <= e_jalr ? sum & ~32'd1 : sum;
      d_valid <= 0;
    end else if (!stall) begin
      if (!flush) pc <= pc + 4;
      d_valid <= !flush;
      d_pc <= pc;
      d_inst <= imem[pc[11:2]];
    end

    e_writes <= issue && writes && rd != 0;
    e_load <= issue && opcode == LOAD;
    e_store <= issue && opcode == STORE;
    e_branch <= issue && opcode == BRANCH;
    e_jal <= issue && opcode == JAL;
    e_jalr <= issue && opcode == JALR;
    e_multiply <= opcode == OP && d_inst[25];
    e_from_pc <= opcode == AUIPC || opcode == JAL || opcode == BRANCH;
    e_immediate <= opcode != OP;
    e_operation <= computes ? funct3 : 0;
    e_alternate <= d_inst[30] && (opcode == OP || opcode == OP_IMM && funct3 == 5);
    e_funct3 <= funct3;
    e_rd <= rd; e_rs1 <= rs1; e_rs2 <= rs2;
    e_pc <= d_pc; e_a <= read_a; e_b <= read_b; e_imm <= imm;

    m_writes <= e_writes && !rst;
    m_store <= e_store && !rst;
    m_load <= e_load;
    m_rd <= e_rd;
    m_value <= e_jal || e_jalr ? e_pc + 4 : e_multiply ? multiplied : alu;
    m_b <= b;

    if (m_store) dmem[m_value[11:2]] <= m_b;
    w_writes <= m_writes && !rst;
    w_rd <= m_rd;
    w_value <= m_load ? dmem[m_value[11:2]] : m_value;

    if (w_writes) regs[w_rd] <= w_value;
  end

  // Forwarding would pass on a write to x0, so decode must never let one in.
  spares_x0: assert property (@(posedge clk) disable iff (rst)
    !(e_writes && e_rd == 0) && !(m_writes && m_rd == 0) && !(w_writes && w_rd == 0));
endmodule
