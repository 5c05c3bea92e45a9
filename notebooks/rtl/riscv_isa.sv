// What a RISC-V program does, one instruction in each cycle: RV32I with whole-word loads and stores, and the four multiplications.
// Nothing traps. The bits that would tell an illegal instruction from a legal one are ignored, and an unknown opcode does nothing.
module riscv_isa (input clk, input rst);
  reg [31:0] pc;
  reg [31:0] regs [0:31];
  reg [31:0] imem [0:1023];  // never written and never initialised, so it holds any program
  reg [31:0] dmem [0:1023];

  wire [31:0] inst = imem[pc[11:2]];
  wire [4:0] rd = inst[11:7], rs1 = inst[19:15], rs2 = inst[24:20];
  wire [2:0] funct3 = inst[14:12];
  wire [31:0] a = rs1 == 0 ? 0 : regs[rs1];
  wire [31:0] b = rs2 == 0 ? 0 : regs[rs2];

  wire [31:0] imm_i = {{20{inst[31]}}, inst[31:20]};
  wire [31:0] imm_s = {{20{inst[31]}}, inst[31:25], inst[11:7]};
  wire [31:0] imm_b = {{20{inst[31]}}, inst[7], inst[30:25], inst[11:8], 1'b0};
  wire [31:0] imm_u = {inst[31:12], 12'b0};
  wire [31:0] imm_j = {{12{inst[31]}}, inst[19:12], inst[20], inst[30:21], 1'b0};
  wire [31:0] load_address = a + imm_i, store_address = a + imm_s;

  function automatic [31:0] compute(input [31:0] x, y, input subtract);
    case (funct3)
      0: compute = subtract ? x - y : x + y;
      1: compute = x << y[4:0];
      2: compute = $signed(x) < $signed(y) ? 1 : 0;
      3: compute = x < y ? 1 : 0;
      4: compute = x ^ y;
      5: if (inst[30]) compute = $signed(x) >>> y[4:0]; else compute = x >> y[4:0];
      6: compute = x | y;
      default: compute = x & y;
    endcase
  endfunction

  // MULH takes both operands as signed, MULHSU the first, and MULHU neither. MUL gives the low half.
  wire [63:0] wide_a = funct3[1:0] != 3 ? {{32{a[31]}}, a} : {32'b0, a};
  wire [63:0] wide_b = funct3[1:0] == 1 ? {{32{b[31]}}, b} : {32'b0, b};
  wire [63:0] product = wide_a * wide_b;

  reg taken;
  always @* case (funct3)
    0: taken = a == b;
    1: taken = a != b;
    4: taken = $signed(a) < $signed(b);
    5: taken = $signed(a) >= $signed(b);
    6: taken = a < b;
    7: taken = a >= b;
    default: taken = 0;
  endcase

  task automatic write(input [31:0] value);
    if (rd != 0) regs[rd] <= value;
  endtask

  always @(posedge clk)
    if (rst) pc <= 0;
    else begin
      pc <= pc + 4;
      case (inst[6:0])
        7'b0110111: write(imm_u);                                       // LUI
        7'b0010111: write(pc + imm_u);                                  // AUIPC
        7'b1101111: begin write(pc + 4); pc <= pc + imm_j; end          // JAL
        7'b1100111: begin write(pc + 4); pc <= (a + imm_i) & ~32'd1; end  // JALR
        7'b1100011: if (taken) pc <= pc + imm_b;                        // BEQ to BGEU
        7'b0000011: write(dmem[load_address[11:2]]);                    // LW
        7'b0100011: dmem[store_address[11:2]] <= b;                     // SW
        7'b0010011: write(compute(a, imm_i, 0));                        // ADDI to ANDI
        7'b0110011:
          if (!inst[25]) write(compute(a, b, inst[30]));                // ADD to AND
          else write(funct3[1:0] == 0 ? product[31:0] : product[63:32]);  // MUL to MULHU
        default: ;
      endcase
    end
endmodule
