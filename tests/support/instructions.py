"""What the tests of every family's instructions share."""

ONE_CYCLE = (
    "nop,add r16|r17,adc r16|r17,sub r16|r17,sbc r16|r17,subi r16|3,sbci r16|3,and r16|r17,"
    "andi r16|3,or r16|r17,ori r16|3,eor r16|r17,com r16,neg r16,inc r16,dec r16,cp r16|r17,"
    "cpc r16|r17,cpi r16|3,mov r16|r17,movw r16|r18,ldi r16|3,lsl r16,lsr r16,rol r16,ror r16,"
    "asr r16,swap r16,bst r16|2,bld r16|2,sec,clc,set,clt"
)
TWO_CYCLES = (
    "adiw r24|5,sbiw r24|5,mul r16|r17,muls r16|r17,mulsu r16|r17,fmul r16|r17,fmuls r16|r17,"
    "fmulsu r16|r17"
)
ARITHMETIC = [
    (text.replace("|", ", "), cycles)
    for texts, cycles in ((ONE_CYCLE, 1), (TWO_CYCLES, 2))
    for text in texts.split(",")
]


def aiming_at(address):
    return bytes(26) + address.to_bytes(2, "little") * 3
